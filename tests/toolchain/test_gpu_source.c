// An OpenCL artifact is a source that needs no other file. The C preprocessor reads it here.
#include "tests/support/rig.h"
#include "tests/support/shell.h"

START_TEST(the_headers_of_the_project_travel_inside_the_source)
{
    write_file("inc/once.h", "\xef\xbb\xbf#pragma once\r\n#include \"cycle.h\"\r\nonly_once\r\n");
    write_file("inc/cycle.h",
               "#ifndef CYCLE\n#define CYCLE\n#include \"once.h\"\nin_cycle\n#endif");
    write_file("first part.cl", "#include <once.h> /* a\nb */\n/*\n#include \"inc/cycle.h\" */\n");
    write_file("k.cl",
               "#include \"inc/once.h\"\n#if 0\n#include <absent.h>\n#endif\nX __LINE__ __FILE__");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': ['first part.cl', 'k.cl'], 'entry': 'k', 'knobs': {'X': [7]}, "
                   "'flags': '-I inc -cl-mad-enable', 'global': [1], 'local': [1], " ONE_INT);
    const char *entry = rig_build(&rig, "", BUILD_DONE)->artifact.data;
    const char *options = strchr(entry, '\0') + 1;
    ck_assert_str_eq(entry, "k");
    ck_assert_str_eq(options, "-cl-mad-enable");
    write_file("far/all.c", strchr(options, '\0') + 1);
    ck_assert_str_eq(shell_expect(0, "cd far && cc -E -P all.c | xargs").out,
                     "in_cycle only_once 7 5 k.cl\n");
    rig_close(&rig);
}
END_TEST

START_TEST(a_kernel_that_disagrees_with_its_args_is_refused_before_any_trial)
{
    write_file("k.cl", "__kernel void k(__global int *out, __local int *near) {}");
    struct build_rig rig = {0};
    ck_assert(!rig_try_open(
        &rig, "'source': 'k.cl', 'knobs': {}, 'global': [1], 'local': [1], " ONE_INT));
    assert_contains(rig.err.message, "it takes 2 parameters");
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_headers_of_the_project_travel_inside_the_source);
    tcase_add_test(tests, a_kernel_that_disagrees_with_its_args_is_refused_before_any_trial);
}
