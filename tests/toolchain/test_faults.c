// Whose fault a failed build is, and what generators may do.
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define KERNEL "'source': 'k.c', 'knobs': {'A': [1, 2, 3]}, " ONE_INT
#define GENERATED "'name': 'k', 'shape': {'N': 7}, 'knobs': {'A': [1, 2, 3, 4]}, " ONE_INT

// The compiler is gcc, except that it runs `mishap` for A=2.
static void open_with_mishap(struct build_rig *rig, const char *mishap)
{
    write_file("k.c", "void k(int *out) { *out = A; }");
    write_script("cc", until_test_ends(
                           xformat("case \"$*\" in *-DA=2*) %s;; esac\nexec gcc \"$@\"", mishap)));
    rig_open(rig, KERNEL ", 'compiler': './cc'");
}

static const struct {
    const char *mishap;
    enum build_status status;
} mishaps[] = {
    {"echo 'k.c:1: error: no'; exit 1", BUILD_ERROR},
    {"kill -SEGV $$", BUILD_ERROR},
    {"ulimit -d 100000; exec gcc \"$@\" -include /dev/zero", BUILD_ERROR},
    {"kill -KILL $$", BUILD_FAULT},
    {"exec gcc \"$@\" -wrapper 'sh,-c,kill -KILL $$'", BUILD_FAULT},
    {"exec gcc -S -DA=2 k.c -o /dev/full", BUILD_FAULT},
    {"exec ./no-such-compiler", BUILD_FAULT},
};

START_TEST(blames_the_configuration_only_for_its_own_faults)
{
    struct build_rig rig = {0};
    open_with_mishap(&rig, mishaps[_i].mishap);
    ck_assert(rig_build(&rig, "A=2", mishaps[_i].status)->output.length > 0);
    ck_assert_int_eq(rig_result(&rig, "A=3"), 3);
    rig_close(&rig);
}
END_TEST

START_TEST(a_compiler_that_disappears_is_a_fault)
{
    struct build_rig rig = {0};
    open_with_mishap(&rig, ":");
    shell_expect(0, "rm cc");
    assert_contains(rig_build(&rig, "", BUILD_FAULT)->output.data, "./cc");
    rig_close(&rig);
}
END_TEST

START_TEST(compilers_run_under_a_memory_cap)
{
    struct build_rig rig = {0};
    open_with_mishap(&rig, "echo \"cap $(ulimit -d) in $TMPDIR\"");
    assert_contains(rig_build(&rig, "A=2", BUILD_DONE)->output.data, "cap 4194304 in /");
    assert_contains(rig.build.output.data, "/build folder/");
    rig_close(&rig);
}
END_TEST

START_TEST(a_build_times_out_after_two_attempts)
{
    struct build_rig rig = {0};
    open_with_mishap(&rig, "sleep 100");
    rig.spec->build_timeout_s = 0.2;
    assert_contains(rig_build(&rig, "A=2", BUILD_TIMEOUT)->output.data, "build_timeout");
    rig_close(&rig);

    open_with_mishap(&rig, "mkdir stalled && sleep 100");
    rig.spec->build_timeout_s = 4;
    ck_assert_int_eq(rig_result(&rig, "A=2"), 2);
    rig_close(&rig);
}
END_TEST

START_TEST(a_cancelled_build_blames_nothing)
{
    struct build_rig rig = {0};
    open_with_mishap(&rig, "sleep 100");
    atomic_bool cancel = true;
    rig.place.cancel = &cancel;
    rig_build(&rig, "A=2", BUILD_FAULT);
    rig_close(&rig);
}
END_TEST

START_TEST(a_generator_writes_the_source_or_rules_it_out)
{
    write_file("k.h", "#define BASE 100");
    write_file("gen.sh", "#!/usr/bin/env sh\n"
                         "case $(cat) in\n"
                         "'{\"config\":{\"A\":1},\"shape\":{\"N\":7}}')\n"
                         "  echo '#include \"k.h\"'; echo 'void k(int *o) { *o = BASE + N; }';;\n"
                         "*'\"A\":2'*) exit 77;;\n"
                         "*'\"A\":3'*) echo 'no such tile' >&2; exit 1;;\n"
                         "esac\n");
    struct build_rig rig = {0};
    rig_open(&rig, GENERATED ", 'generate': ['./gen.sh'], 'depends': ['k.h']");
    assert_ok(toolchain_check(rig.spec, &rig.err), rig.err);
    ck_assert_int_eq(rig_result(&rig, "A=1"), 107);
    rig_build(&rig, "A=2", BUILD_INVALID);
    assert_contains(rig_build(&rig, "A=3", BUILD_ERROR)->output.data, "no such tile");
    assert_contains(rig_build(&rig, "A=4", BUILD_ERROR)->output.data, "wrote nothing");
    rig_close(&rig);
}
END_TEST

START_TEST(equal_generated_code_gives_equal_bytes)
{
    write_script("gen.sh", "echo 'void k(int *o) { *o = __FILE__[*o]; }'");
    struct build_rig rig = {0};
    rig_open(&rig, GENERATED ", 'generate': ['./gen.sh']");
    const struct text *artifact = &rig_build(&rig, "A=1", BUILD_DONE)->artifact;
    struct digest first = digest_of(artifact->data, artifact->length);
    rig_build(&rig, "A=2", BUILD_DONE);
    struct digest second = digest_of(artifact->data, artifact->length);
    ck_assert(digest_equal(&first, &second));
    rig_close(&rig);
}
END_TEST

START_TEST(a_missing_interpreter_is_named_before_any_build)
{
    write_file("gen.py", "#!/usr/bin/env python9\r\nprint()\r\n");
    struct build_rig rig = {0};
    rig_open(&rig, GENERATED ", 'generate': ['./gen.py']");
    ck_assert(!toolchain_check(rig.spec, &rig.err));
    assert_contains(rig.err.message, "'python9'");
    rig_close(&rig);
}
END_TEST

START_TEST(a_missing_cross_compiler_is_named_with_its_package)
{
    write_file("k.c", "void k(int *out) { *out = A; }");
    struct build_rig rig = {0};
    device_probe_cpu(&rig.device);
    xstrset(&rig.device.abi, "z80_64-linux-gnu");
    ck_assert(!rig_try_open(&rig, KERNEL));
    ck_assert_int_eq(rig.err.kind, ERROR_FAILED);
    assert_contains(rig.err.message, "'z80_64-linux-gnu-gcc'");
    ck_assert(!compiler_identify(rig.spec, &rig.device, &rig.err));
    assert_contains(rig.err.message, "package gcc-z80-64-linux-gnu");
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, blames_the_configuration_only_for_its_own_faults, 0,
                        COUNT_OF(mishaps));
    tcase_add_test(tests, a_compiler_that_disappears_is_a_fault);
    tcase_add_test(tests, compilers_run_under_a_memory_cap);
    tcase_add_test(tests, a_build_times_out_after_two_attempts);
    tcase_add_test(tests, a_cancelled_build_blames_nothing);
    tcase_add_test(tests, a_generator_writes_the_source_or_rules_it_out);
    tcase_add_test(tests, equal_generated_code_gives_equal_bytes);
    tcase_add_test(tests, a_missing_interpreter_is_named_before_any_build);
    tcase_add_test(tests, a_missing_cross_compiler_is_named_with_its_package);
}
