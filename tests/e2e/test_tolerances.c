// Tolerances that take evidence from further runs of the reference.
#include "tests/e2e/variants.h"

// Variant 1 has 16 lanes, 2 is more accurate, 3 lacks its last term, and 4 its tail.
#define MEAN(type, term)                                                                    \
#type " k(const " #type " *x, const " #type " *y) {" #type " lanes[16] = {0}, sum = 0;" \
          "long double wide = 0; EACH(i, V == 3 ? n - 1 : V == 4 ? n / 128 * 128 : n) {"    \
          "if (V == 2) wide += " term "; else lanes[V ? i % 16 : 0] += " term "; }"         \
          "EACH(j, 16) sum += lanes[j]; return (sum + wide) / n; }"
#define TWO_INPUTS(type, size) \
    SIZE_N(size) "'args': [" BUFFER(x, type, ) ", " BUFFER(y, type, ) RETURNS(type) "]"

static const struct variants means[] = {
    {MEAN(float, "x[i] * y[i]"), TWO_INPUTS(float, 10000)},
    {MEAN(float, "x[i] * x[i]"), TWO_INPUTS(float, 10000)},
    {MEAN(double, "x[i] * y[i]"), TWO_INPUTS(double, 10000)},
    // The default is off by a few parts in a thousand, all in one direction.
    {MEAN(float, "x[i] * x[i]"), TWO_INPUTS(float, 3000017)},
};

START_TEST(a_mean_may_be_reordered_or_more_accurate_and_may_lack_no_term)
{
    variants_write(&means[_i]);
    variant_try(1, 0);
    variant_try(2, 0);
    variant_try(3, 1);
    variant_try(4, 1);
}
END_TEST

START_TEST(a_reference_in_doubles_allows_for_a_sum_in_floats)
{
    write_file("exact.c", "float k(const float *x, const float *y) { double sum = 0;"
                          "for (int i = 0; i < n; i++) sum += (double)x[i] * y[i];"
                          "return sum / n; }");
    variants_write(
        &(struct variants){means[0].source, "'reference': 'exact.c', " TWO_INPUTS(float, 100000)});
    assert_lacks(variant_try(0, 0), "assumes");
    variant_try(1, 0);
    variant_try(4, 1);
}
END_TEST

#define MAP SIZE_N(4096) "'args': [" BUFFER(y, float, OUT) ", " BUFFER(x, float, ) "]"

// Variant 1 differs by rounding, and variant 2 by more.
static const struct variants maps[] = {
    {"void k(float *y, const float *x) { EACH(i, n) { float d = 2 + x[i] * x[i];"
     "y[i] = V == 1 ? x[i] * (1 / d) : V == 2 ? x[i] / d * 1.00005f : x[i] / d; } }",
     MAP},
    // Directed rounding moves this one by whole steps, which is no rounding error.
    {"void k(float *y, const float *x) { EACH(i, n) { float v = x[i] * 127;"
     "y[i] = V == 1 ? nearbyintf(v) * (1 / 127.0f) : (V == 2 ? truncf(v) : rintf(v)) / 127; } }",
     MAP},
    // On large inputs, its last bits decide all of this one.
    {"void k(float *y, const float *x) { EACH(i, n)"
     "y[i] = V == 1 ? sin(3.0 * x[i] + 1) : sinf(3 * (V == 2 ? fminf(x[i], 4) : x[i]) + 1); }",
     MAP},
};

START_TEST(an_elementwise_output_may_differ_only_by_rounding)
{
    variants_write(&maps[_i]);
    variant_try(1, 0);
    variant_try(2, 1);
}
END_TEST

// A sloppy candidate's own rounding error is no evidence.
START_TEST(a_compensated_sum_holds_a_plain_one_to_its_accuracy)
{
    variants_write(&(struct variants){
        "float k(const float *x) { float sum = 1, lost = 0; EACH(i, n) {"
        "float term = x[i] - lost, next = sum + term; lost = V ? 0 : (next - sum) - term; sum = "
        "next; }"
        "return sum; }",
        SIZE_N(10000) "'args': [" BUFFER(x, float, ", 'fill': 1e-8") RETURNS(float) "]"});
    variant_try(1, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mean_may_be_reordered_or_more_accurate_and_may_lack_no_term, 0,
                        COUNT_OF(means));
    tcase_add_test(tests, a_reference_in_doubles_allows_for_a_sum_in_floats);
    tcase_add_loop_test(tests, an_elementwise_output_may_differ_only_by_rounding, 0,
                        COUNT_OF(maps));
    tcase_add_test(tests, a_compensated_sum_holds_a_plain_one_to_its_accuracy);
}
