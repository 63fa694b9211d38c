#!/usr/bin/env bash
# Cross-builds a tune-worker for aarch64 that needs nothing on the board but the C library.
#
# usage: build-aarch64-worker.sh FOLDER        leaves FOLDER/bin/tune-worker
#
# Needs Debian's gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and dpkg-dev, but not root: the
# libraries are unpacked under FOLDER, from $MIRROR and $SUITE (default: this machine's release).
# The C library stays shared, because candidates are loaded into the worker and share it.
set -euo pipefail

[ $# = 1 ] || { echo "usage: $0 FOLDER" >&2 && exit 2; }
project=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
folder=$(realpath "$1")
sysroot=$folder/sysroot
target=aarch64-linux-gnu

# An apt of our own, which sees arm64 packages and sources, and leaves the system's alone.
private_apt() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
        -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State="$PWD" -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD" "$@"
}

download_libraries() {
    local mirror suite
    mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    suite=${SUITE:-$(. /etc/os-release && echo "$VERSION_CODENAME")}
    mkdir -p lists/partial
    printf '%s %s %s main\n' deb "$mirror" "$suite" deb-src "$mirror" "$suite" >sources.list
    private_apt update
    private_apt download libnng-dev libmbedtls-dev
    private_apt source cjson
}

unpack_libraries() {
    local package
    for package in ./*.deb; do
        dpkg-deb --extract "$package" "$sysroot"
    done
    # Debian ships no static cJSON, but it is one file.
    mkdir -p "$sysroot/usr/include/cjson"
    cp cjson-*/cJSON.h "$sysroot/usr/include/cjson"
    $target-gcc -O2 -fPIC -c cjson-*/cJSON.c
    $target-ar rcs "$sysroot/usr/lib/$target/libcjson.a" cJSON.o
}

if [ ! -f "$sysroot/usr/lib/$target/libcjson.a" ]; then
    mkdir -p "$folder/downloads"
    (cd "$folder/downloads" && download_libraries && unpack_libraries)
fi

# Packages of this worker (`cpack` in FOLDER) must carry the licences of what is linked into it.
mkdir -p "$folder/licences"
cp "$sysroot/usr/share/doc/libnng-dev/copyright" "$folder/licences/nng"
cp "$folder"/downloads/cjson-*/LICENSE "$folder/licences/cJSON"
cat "$sysroot/usr/share/doc/libmbedtls-dev/copyright" /usr/share/common-licenses/Apache-2.0 \
    >"$folder/licences/mbedTLS"

cmake -S "$project" -B "$folder" -DTUNE_WORKER_ONLY=ON -DTUNE_STATIC_LICENCES="$folder/licences" \
    -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=$target-gcc \
    -DCMAKE_FIND_ROOT_PATH="$sysroot" \
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
cmake --build "$folder" --parallel "$(nproc)"
