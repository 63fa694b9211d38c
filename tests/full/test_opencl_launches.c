// Several OpenCL kernels as one, references on the device, and checks of what a device gives.
#include "tests/support/shell.h"

// V=1 leaves out a term, and V=2 is right only for small values.
static const char two_steps[] =
    "__kernel void part(__global const int *x, __global long *sums, int n) {"
    "  long sum = 0; for (int i = get_global_id(0); i < n - (V == 1); i += PARTS)"
    "  sum += V == 2 ? (short)x[i] : x[i];"
    "  sums[get_global_id(0)] = sum; if (V == 3) sums[PARTS] = 0; }\n"
    "__kernel void finish(__global long *total, __global const long *sums) {"
    "  *total = 0; for (int p = 0; p < PARTS; p++) *total += sums[p]; }";

#define SPACE "'source': 'k.cl', 'shape': {'n': 64}, 'knobs': {'V': 'range(4)', 'PARTS': [2, 8]}, "
#define X "{'name': 'x', 'type': 'int', 'size': 'n'}"
#define N "{'name': 'n', 'type': 'int', 'value': 'n'}"

static void write_two_steps(const char *more)
{
    write_file("k.cl", two_steps);
    write_json("k.json",
               until_test_ends(xformat(
                   "{" SPACE "%s 'local': [1], 'launches': ["
                   "{'entry': 'part', 'args': ['x', 'sums', 'n'], 'global': ['PARTS']},"
                   "{'entry': 'finish', 'args': ['total', 'sums'], 'global': [1]}], 'args': ["
                   "{'name': 'total', 'type': 'int64', 'size': 1, 'role': 'out'}, " X ", " N ","
                   "{'name': 'sums', 'type': 'int64', 'size': 'PARTS', 'role': 'scratch'}]}",
                   more)));
}

static const char *attempt(int status, const char *config)
{
    return shell_expect(status, "tune try k.json %s 2>&1", config).out;
}

static const char *const references[] = {
    "'reference': 'plain.c',",
    "'reference': {'source': 'plain.cl', 'args': ['total', 'x', 'n'], 'global': [1]},",
};

START_TEST(two_kernels_are_verified_and_audited_as_one)
{
    write_two_steps(references[_i]);
    write_file("plain.c", "void k(long *total, int *x, int n, long *sums)"
                          "{ *total = 0; while (n--) *total += x[n]; }");
    write_file("plain.cl", "__kernel void k(__global long *total, __global int *x, int n)"
                           "{ *total = 0; while (n--) *total += x[n]; }");
    assert_lacks(attempt(0, "PARTS=8"), "assumes");
    assert_contains(attempt(1, "V=2"), "it fails when 'x' has");
}
END_TEST

START_TEST(a_plain_reference_is_launched_as_the_default_is_and_needs_no_local_memory)
{
    write_file("k.cl", "__kernel void k(__global int *y, __local int *near) {"
                       "near[get_local_id(0)] = get_global_id(0); y[get_global_id(0)] ="
                       "near[get_local_id(0)] + 1; }");
    write_file("plain.cl",
               "__kernel void k(__global int *y) { y[get_global_id(0)] = get_global_id(0); }");
    write_json("k.json", "{'source': 'k.cl', 'reference': 'plain.cl', 'global': [16], 'local': [4],"
                         "'args': [{'name': 'y', 'type': 'int', 'size': 16, 'role': 'out'},"
                         "{'name': 'near', 'type': 'int', 'size': 4, 'memory': 'local'}]}");
    assert_contains(attempt(1, ""), "'y' is wrong in 16 of 16 elements");
}
END_TEST

START_TEST(a_check_on_the_host_judges_an_output_whose_size_uses_a_knob)
{
    write_file("k.cl", two_steps);
    write_file("check.c",
               "#include <stdio.h>\nint check(int *x, long *sums, int n) { long left = 0;"
               "while (n--) left += x[n]; for (int p = 0; p < PARTS; p++) left -= sums[p];"
               "printf(\"parts: %d\\n\", PARTS); return left != 0; }");
    write_json("k.json",
               "{" SPACE "'entry': 'part', 'check': 'check.c', 'global': ['PARTS'], "
               "'local': [1], 'args': [" X ", "
               "{'name': 'sums', 'type': 'int64', 'size': 'PARTS', 'role': 'out'}, " N "]}");
    const cJSON *tried = json_line(shell_expect(0, "tune run k.json --trials 1 --json").out, 0);
    ck_assert_double_eq(number_at(tried, "best.metrics.parts"), 2);
    assert_contains(attempt(1, "V=1"), "the check returned 1");
    assert_contains(attempt(1, "V=2"), "it fails when 'x' has");
    assert_contains(attempt(1, "V=3"), "out of bounds of 'sums', at index 2");
}
END_TEST

START_TEST(the_check_gets_what_the_device_left_and_the_originals)
{
    write_file("k.cl", "__kernel void k(__global float *x) { x[get_global_id(0)] *= 2 + V; }");
    write_file("check.c", "int check(float *x, float *before) { for (int i = 0; i < 9; i++)"
                          "if (x[i] != 2 * before[i]) return 1; return 0; }");
    write_json("k.json", "{'source': 'k.cl', 'check': 'check.c', 'knobs': {'V': [0, 1]}, "
                         "'global': [9], 'local': [3], "
                         "'args': [{'name': 'x', 'type': 'float', 'size': 9, 'role': 'inout'}]}");
    attempt(0, "V=0");
    assert_contains(attempt(1, "V=1"), "the check returned 1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, two_kernels_are_verified_and_audited_as_one, 0,
                        COUNT_OF(references));
    tcase_add_test(tests,
                   a_plain_reference_is_launched_as_the_default_is_and_needs_no_local_memory);
    tcase_add_test(tests, a_check_on_the_host_judges_an_output_whose_size_uses_a_knob);
    tcase_add_test(tests, the_check_gets_what_the_device_left_and_the_originals);
}
