// A kernel's own check, and outputs that need not be equal to be right.
#include "tests/e2e/variants.h"

#define INCLUDES "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"

// V sets how many partial sums there are. 4 lacks a term, 5 a sum, 6 is right only for small
// values, and 7 only for whole vectors.
static const struct variants partial_sums = {
    "void k(int n, double *sums, const float *x) { EACH(p, V + 1 - (V == 5)) sums[p] = 0;"
    "EACH(i, V == 4 ? n - 1 : V == 7 ? n / 8 * 8 : n)"
    "sums[i % (V + 1 - (V == 5))] += V == 6 ? fminf(x[i], 2) : x[i]; }",
    "'check': 'check.c', " SIZE_N(
        1024) "'args': [" ARG_N
              "{'name': 'sums', 'type': 'double', 'size': 'V + 1', 'role': 'out'}, " BUFFER(
                  x, float, ) "]"};

static void write_sum_check(const char *statement)
{
    write_file("check.c",
               until_test_ends(
                   xformat(INCLUDES "int check(int n, const double *sums, const float *x) {"
                                    "double total = 0, size = 0; %s;"
                                    "for (int i = 0; i < n; i++) total += x[i], size += fabs(x[i]);"
                                    "for (int p = 0; p <= V; p++) total -= sums[p];"
                                    "printf(\"sums: %%d\\nleft over %%g\\n\", V + 1, total);"
                                    "return fabs(total) > 1e-9 * size; }",
                           statement)));
}

START_TEST(the_check_judges_outputs_whose_size_uses_a_knob)
{
    variants_write(&partial_sums);
    write_sum_check("");
    variant_try(3, 0);
    assert_contains(variant_try(4, 1), "the check returned 1\nIt printed:\nsums: 5\nleft over");
    assert_contains(variant_try(5, 1), "the check returned 1");
}
END_TEST

START_TEST(the_check_judges_the_audit_too)
{
    variants_write(&partial_sums);
    write_sum_check("");
    assert_contains(variant_try(6, 1), "it fails when 'x' has");
    assert_contains(variant_try(7, 1), "it fails on n=");
}
END_TEST

START_TEST(a_library_refuses_an_output_whose_size_its_caller_cannot_know)
{
    variants_write(&partial_sums);
    write_sum_check("");
    assert_contains(shell_expect(2, "tune build k.json --output libk.a").err, "'sums' uses knobs");
}
END_TEST

START_TEST(a_check_that_crashes_accepts_nothing)
{
    variants_write(&partial_sums);
    write_sum_check("if (V == 1) abort()");
    assert_contains(variant_try(1, 1), "the check failed: Aborted");
}
END_TEST

static const struct {
    const char *source;
    int status;
    const char *message;
} bad_checks[] = {
    {"int check(int n, double *s, float *x) { return oops; }", 2, "build the check 'check.c'"},
    {"int check(double *s) { return 1; }", 2, "check() does not match the spec"},
    {"int check(int n, double *s, float *x) { return 0; }", 1, "even if the kernel is not called"},
};

START_TEST(a_check_that_cannot_serve_stops_the_run)
{
    variants_write(&partial_sums);
    write_file("check.c", bad_checks[_i].source);
    assert_contains(shell_expect(bad_checks[_i].status, "tune run k.json --trials 2").err,
                    bad_checks[_i].message);
}
END_TEST

// It reverses x in place, and returns the first element. 1 spoils an element, 2 returns another,
// and 3 keeps its first answer.
START_TEST(the_check_gets_the_result_and_the_originals_and_may_call_the_kernels_code)
{
    variants_write(&(struct variants){
        "int mirror(int i) { return n - 1 - i; }"
        "int k(int *x) { static int first, calls; EACH(i, n / 2) { int t = x[i];"
        "x[i] = x[mirror(i)]; x[mirror(i)] = t; } x[9] += V == 1;"
        "if (V == 3 && calls++) return first; return (V == 3 ? first = x[0] : x[0]) + (V == 2); }",
        "'check': 'check.c', " SIZE_N(64) "'args': [" BUFFER(x, int, ", 'role': 'inout'")
            RETURNS(int) "]"});
    write_file("check.c", "int mirror(int i); int check(int *x, int result, const int *before) {"
                          "for (int i = 0; i < n; i++) if (x[i] != before[mirror(i)]) return 1;"
                          "return result == x[0] ? 0 : 2; }");
    variant_try(4, 0);
    assert_contains(variant_try(1, 1), "the check returned 1");
    assert_contains(variant_try(2, 1), "the check returned 2");
    assert_contains(variant_try(3, 1), "on new values after an earlier call");
}
END_TEST

#define MAP(type, more) \
    SIZE_N(256) "'args': [" BUFFER(y, type, OUT more) ", " BUFFER(x, float, ) "]"

START_TEST(a_nan_that_the_check_overlooks_does_not_win)
{
    variants_write(&(struct variants){
        "void k(float *y, const float *x) { EACH(i, n) y[i] = V && i == 5 ? NAN : x[i]; }",
        "'check': 'check.c', " MAP(float, )});
    write_file("check.c", INCLUDES "int check(float *y, float *x) { for (int i = 0; i < n; i++)"
                                   "if (fabsf(y[i] - x[i]) > 1e-6) return 1; return 0; }");
    variant_try(0, 0);
    assert_contains(variant_try(1, 1), "'y' has NaN at index 5");
}
END_TEST

static double stored_metric(int variant, const char *name)
{
    const cJSON *trials = json_at(
        json_line(shell_expect(0, "tune run k.json --strategy exhaustive --no-cutoff --json").out,
                  0),
        "trials");
    const cJSON *trial;
    cJSON_ArrayForEach(trial, trials) {
        if (number_at(trial, "config.V") == variant) {
            return number_at(json_at(trial, "metrics"), name);
        }
    }
    ck_abort_msg("no trial has V=%d", variant);
}

START_TEST(what_the_check_prints_is_a_metric)
{
    variants_write(&partial_sums);
    write_sum_check("puts(\"ratio = -2.5 times\")");
    ck_assert_double_eq(stored_metric(2, "sums"), 3);
    ck_assert_double_eq(stored_metric(2, "ratio"), -2.5);
}
END_TEST

START_TEST(the_error_is_the_largest_difference_over_the_largest_value)
{
    variants_write(&(struct variants){"void k(float *y, const float *x) { EACH(i, n) y[i] = i ? "
                                      "x[i] : 1e30f; y[0] *= 1 + V / 64.f; }",
                                      MAP(float, ", 'rtol': 0.5")});
    ck_assert_double_eq(stored_metric(0, "error"), 0);
    ck_assert_double_eq_tol(stored_metric(4, "error"), 4 / 64.0, 1e-6);
}
END_TEST

static const struct variants near_integers[] = {
    {"void k(int8_t *y, const float *x) { EACH(i, n) y[i] = 9 * (x[i] > 0) - (i == 7) * V; }",
     MAP(int8, ", 'atol': 1")},
    {"void k(int64_t *y, const float *x) { EACH(i, n) y[i] = (1L << 62) + (x[i] > 0) + V; }",
     MAP(int64, ", 'atol': 1")},
};

START_TEST(integers_may_differ_by_atol)
{
    variants_write(&near_integers[_i]);
    variant_try(1, 0);
    assert_contains(variant_try(2, 1), "within 1");
}
END_TEST

START_TEST(a_nan_that_the_reference_means_must_be_matched)
{
    variants_write(&(struct variants){
        "void k(float *y, const float *x) { EACH(i, n) y[i] = i < 2 - (V == 2) + (V == 3) ? NAN : "
        "V ? x[i] * 0.5f : x[i] / 2; }",
        MAP(float, )});
    variant_try(1, 0);
    variant_try(2, 1);
    variant_try(3, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_check_judges_outputs_whose_size_uses_a_knob);
    tcase_add_test(tests, the_check_judges_the_audit_too);
    tcase_add_test(tests, a_library_refuses_an_output_whose_size_its_caller_cannot_know);
    tcase_add_test(tests, a_check_that_crashes_accepts_nothing);
    tcase_add_loop_test(tests, a_check_that_cannot_serve_stops_the_run, 0, COUNT_OF(bad_checks));
    tcase_add_test(tests,
                   the_check_gets_the_result_and_the_originals_and_may_call_the_kernels_code);
    tcase_add_test(tests, a_nan_that_the_check_overlooks_does_not_win);
    tcase_add_test(tests, what_the_check_prints_is_a_metric);
    tcase_add_test(tests, the_error_is_the_largest_difference_over_the_largest_value);
    tcase_add_loop_test(tests, integers_may_differ_by_atol, 0, COUNT_OF(near_integers));
    tcase_add_test(tests, a_nan_that_the_reference_means_must_be_matched);
}
