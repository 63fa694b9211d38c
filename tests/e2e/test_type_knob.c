// A type that a knob chooses.
#include "tests/support/shell.h"

#define N "{'name': 'n', 'type': 'int', 'value': 'n'}"

static void write_axpy(const char *keys)
{
    write_file("k.c",
               "T k(T *y, T *x, T *copy, T *spare, T a, int n) { T most = 0;\n"
               "for (int i = 0; i < n - (X == 1); i++) { spare[i] = x[i]; copy[i] = spare[i];\n"
               "y[i] += a * x[i]; most = x[i] > most ? x[i] : most; }\n"
               "if (X == 2) x[0] = 1;\nif (X == 3) y[n] = 1;\nreturn most; }\n");
    write_json("k.json", until_test_ends(xformat(
                             "{'source': 'k.c', 'shape': {'n': 100}, 'knobs': {'T': ['double', "
                             "'float'], 'X': [0, 1, 2, 3]}, %s 'args': ["
                             "{'name': 'y', 'type': '{T}', 'size': 'n', 'role': 'inout'}, {'name': "
                             "'x', 'type': '{T}', 'size': 'n'},"
                             "{'name': 'copy', 'type': '{T}', 'size': 'n', 'role': 'out'}, "
                             "{'name': 'spare', 'type': '{T}', 'size': 'n', 'role': 'scratch'},"
                             "{'name': 'a', 'type': '{T}', 'value': 0.3}, " N
                             ", {'name': 'most', 'type': '{T}', 'role': 'return'}]}",
                             keys)));
}

START_TEST(a_narrower_type_is_checked_and_its_error_measured)
{
    write_axpy("'constraints': ['X == 0'], 'limits': ['error <= 1e-10'],");
    shell_expect(0, "tune try k.json T=float");
    const cJSON *result = json_line(shell_expect(0, "tune run k.json --no-cutoff --json").out, 0);
    ck_assert_str_eq(text_at(result, "trials.1.status"), "ok");
    ck_assert_double_eq_tol(number_at(result, "trials.1.metrics.error"), 1e-7, 9e-8);
    ck_assert_str_eq(text_at(result, "best.config.T"), "double");
    assert_contains(shell_expect(2, "tune build k.json --output libk.a").err, "no one signature");
}
END_TEST

START_TEST(its_faults_are_found)
{
    static const char *const complaints[] = {"'y' is wrong in 1 of 100",
                                             "wrote to its input 'x', at index 0",
                                             "out of bounds of 'y', at index 100 of 100"};
    write_axpy("");
    assert_contains(shell_expect(1, "tune try k.json T=float X=%d 2>&1", _i + 1).out,
                    complaints[_i]);
}
END_TEST

START_TEST(a_set_up_and_a_check_see_the_chosen_type)
{
    write_file("k.c", "void k(T *y, int n) { while (n--) y[n] += 100; }\n");
    write_file("setup.c", "void setup(T *y, int n) { while (n--) y[n] = n; }\n");
    write_file("check.c", "int check(const T *y, int n, const T *old) { return old[n - 1] != n - 1 "
                          "|| y[n - 1] != n + 99; }\n");
    write_json("k.json",
               "{'source': 'k.c', 'setup': 'setup.c', 'check': 'check.c', 'shape': {'n': 100},"
               "'knobs': {'T': ['short', 'long', 'signed char']}, 'args': [{'name': 'y', 'type': "
               "'{T}', 'size': 'n', 'role': 'inout'}, " N "]}");
    shell_expect(0, "tune try k.json T=short && tune try k.json T=long");
    assert_contains(shell_expect(1, "tune try k.json 'T=signed char' 2>&1").out,
                    "the check returned 1");
}
END_TEST

START_TEST(a_mistake_is_named)
{
    static const char *const cases[][2] = {{"'U': ['float']", "a knob that lists types"},
                                           {"'T': ['float', 'int']", "all real, all signed"},
                                           {"'T': ['float', 'doble']", "knobs.T[1]: unknown type"}};
    write_json("k.json", until_test_ends(xformat(
                             "{'knobs': {%s}, 'args': [{'name': 'y', 'type': '{T}', 'size': 1}]}",
                             cases[_i][0])));
    assert_contains(shell_expect(2, "tune run k.json").err, cases[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_narrower_type_is_checked_and_its_error_measured);
    tcase_add_loop_test(tests, its_faults_are_found, 0, 3);
    tcase_add_test(tests, a_set_up_and_a_check_see_the_chosen_type);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, 3);
}
