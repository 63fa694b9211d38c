// What befalls a kernel from outside leaves no lasting verdict on its configuration.
#include <sys/stat.h>

#include "base/alloc.h"
#include "tests/e2e/kernel.h"

// The kernel's parent is the worker's helper. The call that is frozen comes out wrong.
static const char *const freezes[] = {
    "raise(SIGSTOP);",
    "kill(getppid(), SIGSTOP); usleep(200000); kill(getppid(), SIGCONT);",
};

START_TEST(a_frozen_kernel_runs_again)
{
    write_file("once", "");
    kernel_write(until_test_ends(xformat(VARY "if (X == 1 && unlink(\"%s\") == 0) { %s y[0] = 7; }",
                                         absolute_path("once"), freezes[_i])),
                 REFERENCE "'knobs': {'X': [0, 1]}");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, "--no-cutoff"), 1), "status"), "ok");
}
END_TEST

// The compiler turns into version 2 as it is about to build X=2. Only version 1 builds wrongly.
START_TEST(a_new_compiler_gets_a_task_and_builds_of_its_own)
{
    const char *version = absolute_path("version");
    write_file(version, "1");
    write_file("cc", until_test_ends(
                         xformat("#!/bin/sh\n"
                                 "case \"$*\" in *-DX=2*) [ -e '%s.old' ] || {\n"
                                 "    echo 2 >'%s.new'; mv -b -S .old '%s.new' '%s'; };; esac\n"
                                 "v=$(cat '%s')\n"
                                 "[ \"$1\" = --version ] && echo \"cc $v\" && exit\n"
                                 "exec cc -DVERSION=$v \"$@\"\n",
                                 version, version, version, version, version)));
    chmod("cc", 0700);
    kernel_write(VARY "y[0] += VERSION == 1 && X > 0;",
                 until_test_ends(xformat(REFERENCE "'compiler': '%s', 'knobs': {'X': [0, 1, 2]}",
                                         absolute_path("cc"))));
    const struct ran run =
        shell_expect(0, "tune run k.json --json --strategy exhaustive --shape N=64 --shape N=32");
    assert_contains(run.err, "the compiler changed from 'cc 1' to 'cc 2'");
    assert_lacks(run.out, "\"wrong\"");
    write_file(version, "1");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, ""), 2), "status"), "wrong");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_compiler_gets_a_task_and_builds_of_its_own);
    tcase_add_loop_test(tests, a_frozen_kernel_runs_again, 0, COUNT_OF(freezes));
}
