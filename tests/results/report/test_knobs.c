// What is said of knobs: their importance, their best values and the edges of their ranges.
#include "base/rng.h"
#include "tests/results/report/fixture.h"

static double one_knob(int a, int b)
{
    (void)b;
    return 1000 * (1 + a);
}

static double both_together(int a, int b)
{
    return (a < 4) == (b < 4) ? 1000 : 3000;
}

static double neither(int a, int b)
{
    (void)a;
    (void)b;
    return 1000;
}

// Times have 5% of noise. NOISE has many values, which misleads simpler measures.
static const cJSON *tune_landscape(double (*time_of)(int a, int b), uint64_t seed, double slow_ns)
{
    struct rng rng = {seed};
    struct pretence run = {.origin = "t4"};
    pretend_begin(&run);
    for (int i = 0; i < 200; i++) {
        int a = (int)rng_below(&rng, 8);
        int b = (int)rng_below(&rng, 8);
        double time = time_of(a, b) * (1 + 0.05 * rng_normal(&rng));
        pretend_trial(&run, time > slow_ns ? CUT_OFF(time) : TIMED(time),
                      "{'A':%d,'B':%d,'NOISE':%d}", a, b, (int)rng_below(&rng, 100));
    }
    pretend_end(&run);
    return shown("k");
}

START_TEST(the_one_knob_that_matters_is_found_even_if_most_trials_were_cut_off)
{
    const cJSON *task = tune_landscape(one_knob, _i, _i % 2 ? 1100 : INFINITY);
    ck_assert_str_eq(text_at(task, "knobs.0.name"), "A");
    ck_assert_double_gt(importance_of(task, "A"), 0.95);
    ck_assert_double_gt(number_at(task, "explained"), 0.9);
    ck_assert_str_eq(text_at(task, "knobs.0.best_values.0.word"), "0");
    ck_assert_str_eq(text_at(task, "knobs.0.best_values.1.word"), "1");
    ck_assert_int_eq(text_starts_with(text_at(task, "knobs.0.best_values.1.gap_text"), "≥"),
                     _i % 2);
}
END_TEST

START_TEST(knobs_that_act_only_together_both_count)
{
    const cJSON *task = tune_landscape(both_together, _i, INFINITY);
    ck_assert_double_gt(importance_of(task, "A"), 0.35);
    ck_assert_double_gt(importance_of(task, "B"), 0.35);
}
END_TEST

START_TEST(noise_is_not_put_down_to_a_knob)
{
    const cJSON *task = tune_landscape(neither, _i, INFINITY);
    ck_assert_double_eq(number_at(task, "knobs.0.importance"), 0);
    assert_contains(shell_expect(0, "tune show k").out, "stands out from the noise");
}
END_TEST

START_TEST(a_compound_knob_counts_as_one_and_any_part_may_matter)
{
    struct pretence run = {.spec = "{'knobs': {'T': {'split': 64, 'parts': 2}, 'U': 'range(6)',"
                                   " 'O': {'reorder': ['i', 'j']}}}"};
    pretend_begin(&run);
    for (int i = 0; i < 7 * 6 * 2; i++) {
        int inner = 1 << i % 7;
        pretend_trial(&run, TIMED(1000 * (1 + abs(i % 7 - 3)) * (i < 42 ? 1.5 : 1)),
                      "{'O':%s,'T':[%d,%d],'U':%d}", i < 42 ? "['i','j']" : "['j','i']", 64 / inner,
                      inner, i / 7 % 6);
    }
    pretend_end(&run);
    const cJSON *task = shown("k");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "knobs")), 3);
    ck_assert_str_eq(text_at(task, "knobs.0.best_values.0.word"), "8,8");
    ck_assert_str_eq(text_at(task, "knobs.1.best_values.0.word"), "j,i");
    ck_assert_double_lt(importance_of(task, "U"), 0.02);
    ck_assert_str_eq(text_at(task, "convergence.verdict"), "exhausted");
}
END_TEST

static const struct {
    const char *knob;
    const char *winner;
    const char *said; // Null if nothing is.
} edges[] = {
    {"[2, 4, 8]", "8", "X=8 is at the upper edge of its range, 2 to 8: a larger"},
    {"[8, 2, 4]", "2", "X=2 is at the lower edge of its range, 2 to 8: a smaller"},
    {"[1, 2, 4]", "1", "X=1 is at the lower edge of its range, 1 to 4."},
    {"[0.25, 0.5, 0.75]", "0.75", "X=0.75 is at the upper edge"},
    {"[[4, 4], [8, 6], [16, 8]]", "[16,8]", "X[1]=8 is at the upper edge"},
    {"[2, 4, 8]", "4", NULL},
    {"[0, 1]", "1", NULL},
    {"['a', 'b', 'c']", "'c'", NULL},
    {"{'split': 8, 'parts': 2}", "[1,8]", NULL},
    {"{'reorder': [0, 1, 2]}", "[2,1,0]", NULL},
    {"{'values': [2, 4, 8], 'when': 'Y > 0'}", "2", NULL},
};

START_TEST(an_edge_is_that_of_the_range_on_offer_and_only_sizes_have_one)
{
    struct pretence run = {
        .spec = until_test_ends(xformat("{'knobs': {'Y': [0, 1], 'X': %s}}", edges[_i].knob))};
    pretend_begin(&run);
    pretend_trial(&run, TIMED(10), "{'X':%s,'Y':0}", edges[_i].winner);
    pretend_end(&run);
    const char *text = shell_expect(0, "tune show k").out;
    assert_contains(text, "too few results");
    if (edges[_i].said) {
        assert_contains(text, edges[_i].said);
    } else {
        assert_lacks(text, "edge");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_one_knob_that_matters_is_found_even_if_most_trials_were_cut_off,
                        0, 6);
    tcase_add_loop_test(tests, knobs_that_act_only_together_both_count, 0, 4);
    tcase_add_loop_test(tests, noise_is_not_put_down_to_a_knob, 0, 6);
    tcase_add_test(tests, a_compound_knob_counts_as_one_and_any_part_may_matter);
    tcase_add_loop_test(tests, an_edge_is_that_of_the_range_on_offer_and_only_sizes_have_one, 0,
                        COUNT_OF(edges));
}
