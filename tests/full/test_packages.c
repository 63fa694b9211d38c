// The packages, unpacked into a private folder and used with the checkout out of sight.
#include <sys/mount.h>
#include <unistd.h>

#include "tests/support/farm.h"

#ifdef __SANITIZE_ADDRESS__
#define SANITIZERS " -fsanitize=address,undefined"
#else
#define SANITIZERS ""
#endif

static void make_packages(const char *generator)
{
    shell_expect(0,
                 "umask 077 && cpack --config '" BUILD_DIR "/CPackConfig.cmake' -G %s -B \"$PWD\"",
                 generator);
}

static void hide_the_checkout(void)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    ck_assert_int_eq(mount("none", BUILD_DIR, "tmpfs", 0, NULL), 0);
    ck_assert_int_eq(mount("none", SOURCE_DIR, "tmpfs", 0, NULL), 0);
    const char *here = until_test_ends(get_current_dir_name());
    setenv("PATH", until_test_ends(xformat("%s/usr/bin:%s", here, getenv("PATH"))), true);
}

static void expect_tuning_from_cmake(void)
{
    shell_expect(0,
                 "cp -r usr/share/doc/tune/examples/project . &&"
                 " cmake -S project -B build -DTUNE_STRICT=ON -DCMAKE_PREFIX_PATH=\"$PWD/usr\" &&"
                 " tune run project/gemv.json --db project/tune.db --trials 2 &&"
                 " cmake --build build --target one-shape && build/one-shape");
}

static void expect_lookup_from_library(void)
{
    write_file("user.c", "#include <tune.h>\n"
                         "int main(void) {\n"
                         "    struct tune_store *store = tune_open(\"project/tune.db\");\n"
                         "    const struct tune_answer *answer =\n"
                         "        tune_lookup(store, \"gemv\", \"m=256,n=256\", 0, TUNE_EXACT);\n"
                         "    int found = answer->status == TUNE_OK;\n"
                         "    tune_answer_free(answer);\n"
                         "    tune_close(store);\n"
                         "    return !found;\n"
                         "}\n");
    shell_expect(0, "export PKG_CONFIG_PATH=$(dirname $(find \"$PWD/usr\" -name tune.pc)) &&"
                    " cc user.c $(pkg-config --cflags --libs tune)" SANITIZERS " &&"
                    " LD_LIBRARY_PATH=$(pkg-config --variable=libdir tune) ./a.out");
}

// The worker is the one that was unpacked by itself.
static void expect_a_farm_with_a_dashboard(void)
{
    farm_start_server("");
    background_start("worker.log", "alone/usr/bin/tune-worker --join state/worker.token %s",
                     kernel_flag());
    farm_write_spec(2, "");
    shell_expect(0, "tune run k.json" JOIN);
    farm_assert_complete(2);
    shell_expect(0, "curl --fail --noproxy '*' --output page \"$(cat state/dashboard.url)\"");
    assert_contains(read_file("page"), "Chart.js v");
    assert_contains(read_file("page"), "Permission is hereby granted");
}

static void expect_a_working_installation(void)
{
    ck_assert_str_eq(shell("ls alone/usr/bin").out, "tune-worker\n");
    ck_assert_str_eq(shell("find usr/* alone/usr/* ! -perm -o=r").out, "");
    assert_lacks(shell_expect(0, "readelf --sections usr/bin/*").out, ".symtab");
    assert_contains(read_file("usr/share/tune/spec.schema.json"), "knobs");
    hide_the_checkout();
    shell_expect(0, "tune run usr/share/doc/tune/examples/loops/depthwise.c --trials 2");
    expect_tuning_from_cmake();
    expect_lookup_from_library();
    expect_a_farm_with_a_dashboard();
}

static const char *depends(const char *package)
{
    return shell_expect(0, "dpkg-deb --field %s_*.deb Depends", package).out;
}

START_TEST(the_debian_packages_work_and_name_what_they_need)
{
    make_packages("DEB");
    assert_contains(depends("tune"), "tune-worker (= " TUNE_VERSION ")");
    assert_contains(depends("tune"), "libmicrohttpd");
    assert_contains(depends("tune-worker"), "libnng");
    assert_lacks(depends("tune-worker"), "sqlite");
    assert_lacks(depends("tune-worker"), "tune");
    assert_lacks(depends("libtune0"), "libnng");
    assert_contains(depends("libtune-dev"), "libtune0");
    assert_contains(shell_expect(0, "dpkg-deb --info libtune0_*.deb triggers").out, "ldconfig");

    shell_expect(0, "for deb in *.deb; do dpkg-deb --fsys-tarfile $deb | tar --list; done >files");
    ck_assert_str_eq(shell("grep -v '/$' files | sort | uniq --repeated").out, "");
    ck_assert_uint_eq(count_lines(shell("grep /copyright files").out), 4);

    shell_expect(0, "for deb in *.deb; do dpkg-deb --extract $deb root; done && mv root/usr . &&"
                    " dpkg-deb --extract tune-worker_*.deb alone");
    expect_a_working_installation();
}
END_TEST

START_TEST(the_archives_work_wherever_they_are_unpacked)
{
    make_packages("TGZ");
    shell_expect(0, "mkdir -p usr alone/usr &&"
                    " tar xpf tune-" TUNE_VERSION "-*.tar.gz --strip-components=1 -C usr &&"
                    " tar xpf tune-worker-*.tar.gz --strip-components=1 -C alone/usr");
    assert_contains(read_file("alone/usr/share/doc/tune-worker/LICENSE"), "MIT License");
    expect_a_working_installation();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_debian_packages_work_and_name_what_they_need);
    tcase_add_test(tests, the_archives_work_wherever_they_are_unpacked);
}
