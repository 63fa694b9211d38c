#!/usr/bin/env bash
# usage: run_page.sh SOURCE_DIR BUILD_DIR PAGE [full]
# Runs the commands of a page of the manual, as page.awk describes, and fails with the first that
# does. The current folder stands for the top of a checkout, with tune on PATH.
set -Eeuo pipefail
source_dir=$1 build_dir=$2 page=$3

# Leaves out what a reader who followed the manual there has left behind.
tar -C "$source_dir" --exclude='*.db*' --exclude=build -c examples | tar -x --no-same-owner

cmake --install "$build_dir/results/lookup/library" --prefix "$PWD/installed" >/dev/null
PKG_CONFIG_PATH=$(dirname "$(find "$PWD/installed" -name tune.pc)")
export PKG_CONFIG_PATH LD_LIBRARY_PATH=$PKG_CONFIG_PATH/..${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 # For programs that load libtune.
export PATH=$source_dir/build/python/bin:$PATH PYTHONPATH=$build_dir/python

awk -v full="${4:-}" -f "$source_dir/tests/docs/page.awk" "$source_dir/$page" >page.sh

# The signal carries a failure out of $(...), whose status the shell would drop.
trap 'echo "$page:$LINENO: exit status $?: $BASH_COMMAND" >&2; kill -USR1 $$' ERR
trap 'exit 1' USR1
trap 'jobs -p | xargs -r kill -KILL 2>/dev/null || true' EXIT
source ./page.sh
