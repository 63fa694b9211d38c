#include "base/rng.h"
#include "schema/records/elements.h"
#include "tests/support/suite.h"
#include "worker/measure/compare.h"

enum {
    TERMS = 10000,
    MOST_OUTPUTS = 20000,
    SEEDS = 20,
};

// Dot products of the rows of one input with a second. A few that cancel take evidence from further
// runs, for which see tests/e2e/test_tolerances.c.
static const struct sums {
    enum element_type type;
    bool is_signed;
    size_t outputs;
    size_t every; // Only one output in this many is not zero.
} cases[] = {
    {ELEMENT_FLOAT, true, 100, 1},
    {ELEMENT_FLOAT, false, 100, 1},
    {ELEMENT_FLOAT, false, 1, 1},
    {ELEMENT_FLOAT, true, MOST_OUTPUTS, 400},
    {ELEMENT_FLOAT, false, MOST_OUTPUTS, 400},
    {ELEMENT_DOUBLE, true, 100, 1},
    {ELEMENT_DOUBLE, false, 100, 1},
    {ELEMENT_DOUBLE, true, 1, 1},
    {ELEMENT_DOUBLE, false, MOST_OUTPUTS, 400},
};

// Adds in the type's own precision, in `lanes` interleaved parts, and leaves out term `dropped`.
static double add_up(enum element_type type, const double *terms, size_t lanes, size_t dropped)
{
    double total = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        double part = 0;
        for (size_t i = lane; i < TERMS; i += lanes) {
            part += i == dropped ? 0 : terms[i];
            part = type == ELEMENT_FLOAT ? (float)part : part;
        }
        total += part;
    }
    return total;
}

struct outputs {
    double expected[MOST_OUTPUTS];
    double reordered[MOST_OUTPUTS];
    double short_of_a_term[MOST_OUTPUTS]; // In the first output alone.
    struct input_survey inputs;
};

static void compute(const struct sums *sums, uint64_t seed, struct outputs *out)
{
    static double left[TERMS];
    static double right[TERMS];
    const struct workload_arg input = {
        .type = ELEMENT_DOUBLE, .count = TERMS, .has_range = !sums->is_signed, .high = 1};
    elements_generate(&input, seed << 32, right);
    input_survey_add(&out->inputs, &input, right);
    for (size_t row = 0; row < sums->outputs; row += sums->every) {
        elements_generate(&input, (seed << 32) + row + 1, left);
        size_t typical = 0;
        for (size_t i = 0; i < TERMS; i++) {
            left[i] *= right[i];
            typical = fabs(fabs(left[i]) - 0.2) < 0.02 ? i : typical;
        }
        element_store(sums->type, out->expected, row,
                      (struct arg_value){.real = add_up(sums->type, left, 1, TERMS)});
        element_store(sums->type, out->reordered, row,
                      (struct arg_value){.real = add_up(sums->type, left, 2 + seed, TERMS)});
        element_store(
            sums->type, out->short_of_a_term, row,
            (struct arg_value){.real = add_up(sums->type, left, 1, row ? TERMS : typical)});
    }
}

START_TEST(a_reordered_sum_passes_and_one_dropped_term_fails)
{
    const struct sums *sums = &cases[_i];
    const struct workload_arg arg = {"sums",        sums->type, ARG_OUT,
                                     sums->outputs, .rtol = -1, .atol = -1};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct outputs *out = xcalloc(1, sizeof *out);
        compute(sums, seed, out);
        struct comparison comparison = {&arg, tolerance_choose(&arg, out->expected, &out->inputs),
                                        .got = out->reordered, .expected = out->expected};
        ck_assert_uint_eq(compare_output(&comparison).count, 0);
        comparison.got = out->short_of_a_term;
        ck_assert_uint_eq(compare_output(&comparison).count, 1);
        free(out);
    }
}
END_TEST

static const enum element_type reals[] = {ELEMENT_HALF, ELEMENT_BFLOAT16, ELEMENT_FLOAT,
                                          ELEMENT_DOUBLE};

// How many elements fail if one is `got` for `expected`, in a whole block or else in the tail.
static size_t failures(enum element_type type, double got, double expected)
{
    enum {
        COUNT = 300
    };
    const struct workload_arg arg = {"x", type, ARG_OUT, COUNT, .rtol = -1, .atol = -1};
    double gots[COUNT];
    double expecteds[COUNT];
    elements_generate(&arg, 1, expecteds);
    memcpy(gots, expecteds, COUNT * element_infos[type].size);
    for (size_t at = 5; at < COUNT; at += 290) {
        element_store(type, gots, at, (struct arg_value){.real = got});
        element_store(type, expecteds, at, (struct arg_value){.real = expected});
    }
    struct tolerance tolerance = tolerance_choose(&arg, expecteds, &(struct input_survey){0});
    return compare_output(&(struct comparison){&arg, tolerance, .got = gots, .expected = expecteds})
        .count;
}

START_TEST(infinities_nans_and_outliers_hide_no_error)
{
    enum element_type type = reals[_i];
    ck_assert_uint_eq(failures(type, INFINITY, INFINITY), 0);
    ck_assert_uint_eq(failures(type, -0.0, 0.0), 0);
    ck_assert_uint_eq(failures(type, -NAN, NAN), 0);
    ck_assert_uint_eq(failures(type, 1, INFINITY), 2);
    ck_assert_uint_eq(failures(type, -INFINITY, INFINITY), 2);
    ck_assert_uint_eq(failures(type, INFINITY, 1), 2);
    ck_assert_uint_eq(failures(type, NAN, 1), 2);
    ck_assert_uint_eq(failures(type, 1, NAN), 2);
    ck_assert_uint_eq(failures(type, 0.5, 0.6), 2);
    ck_assert_uint_eq(failures(type, 50000, 60000), 2);
}
END_TEST

START_TEST(an_arg_sets_its_own_tolerances)
{
    const float expected[] = {100, 0};
    const float got[] = {101, 0.5F};
    struct workload_arg arg = {"x", ELEMENT_FLOAT, ARG_OUT, 2, .rtol = 0.02, .atol = 0};
    struct comparison comparison = {&arg, .got = got, .expected = expected};
    comparison.tolerance = tolerance_choose(&arg, expected, &(struct input_survey){0});
    struct mismatch mismatch = compare_output(&comparison);
    ck_assert(mismatch.count == 1 && mismatch.worst == 1);
    arg.atol = 0.6;
    comparison.tolerance = tolerance_choose(&arg, expected, &(struct input_survey){0});
    ck_assert_uint_eq(compare_output(&comparison).count, 0);
}
END_TEST

START_TEST(wide_integers_compare_exactly)
{
    const int64_t expected = INT64_MAX;
    const int64_t got = INT64_MAX - 1;
    const struct workload_arg arg = {"n", ELEMENT_INT64, ARG_INOUT, .count = 1};
    const struct comparison comparison = {&arg, .got = &got, .expected = &expected};
    struct mismatch mismatch = compare_output(&comparison);
    struct error why;
    mismatch_describe(&comparison, &mismatch, &why);
    assert_contains(why.message, "1 of 1 elements; worst at index 0: got 9223372036854775806");
}
END_TEST

START_TEST(every_16_bit_real_survives_a_round_trip)
{
    size_t changed = 0;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        enum element_type type = _i ? ELEMENT_BFLOAT16 : ELEMENT_HALF;
        uint16_t before = (uint16_t)bits;
        uint16_t after;
        double value = element_load(type, &before, 0);
        element_store(type, &after, 0, (struct arg_value){.real = value});
        changed += isnan(value) ? !isnan(element_load(type, &after, 0)) : after != before;
    }
    ck_assert_uint_eq(changed, 0);
    ck_assert(half_to_float(0x3c00) == 1 && half_to_float(0xfbff) == -65504);
    ck_assert(half_to_float(1) == 0x1p-24F && bfloat16_to_float(0xc000) == -2);
}
END_TEST

static const struct span {
    struct workload_arg arg;
    double least;
    double most;
} spans[] = {
    {{.type = ELEMENT_INT8}, -128, 127},
    {{.type = ELEMENT_UINT16}, 0, 65535},
    {{.type = ELEMENT_INT32}, 0, 63},
    {{.type = ELEMENT_HALF}, -1, 1},
    {{.type = ELEMENT_FLOAT}, -1, 1},
    {{.type = ELEMENT_INT64, .has_range = true, .low = -3, .high = 9}, -3, 9},
    {{.type = ELEMENT_UINT64, .has_range = true, .low = 0, .high = 0x1p64}, 0, 0x1p64},
    {{.type = ELEMENT_DOUBLE, .has_range = true, .low = 2.5, .high = 2.5}, 2.5, 2.5},
};

START_TEST(inputs_span_their_range_or_their_types)
{
    const struct span *span = &spans[_i];
    struct workload_arg arg = span->arg;
    arg.count = 10000;
    void *data = until_test_ends(xcalloc(arg.count, sizeof(double)));
    elements_generate(&arg, 0, data);
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < arg.count; i++) {
        least = fmin(least, element_load(arg.type, data, i));
        most = fmax(most, element_load(arg.type, data, i));
    }
    double slack = (span->most - span->least) / 500;
    ck_assert(least >= span->least && least <= span->least + slack);
    ck_assert(most <= span->most && most >= span->most - slack);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_reordered_sum_passes_and_one_dropped_term_fails, 0,
                        COUNT_OF(cases));
    tcase_add_loop_test(tests, infinities_nans_and_outliers_hide_no_error, 0, COUNT_OF(reals));
    tcase_add_test(tests, an_arg_sets_its_own_tolerances);
    tcase_add_test(tests, wide_integers_compare_exactly);
    tcase_add_loop_test(tests, every_16_bit_real_survives_a_round_trip, 0, 2);
    tcase_add_loop_test(tests, inputs_span_their_range_or_their_types, 0, COUNT_OF(spans));
}
