#include "tests/support/shell.h"

enum {
    SIDE = 20
};

// A Kernel Tuner cache of 400 rows that is fastest, at 1 ms, where x=13 and y=5. Rows with x=1
// fail.
static void write_cache(const char *path, const char *ending)
{
    struct text cache = {0};
    text_add(&cache, "{'device_name': 'Card', 'kernel_name': 'blur', 'problem_size': 64,"
                     "'tune_params_keys': ['x', 'y'], 'tune_params': {}, 'cache': {");
    for (int row = 0; row < SIDE * SIDE; row++) {
        int x = 1 + row / SIDE;
        int y = 1 + row % SIDE;
        text_format(&cache, "%s\n'%d,%d': {'x': %d, 'y': %d, 'time': ", row ? "," : "", x, y, x, y);
        text_format(&cache, x == 1 ? "'RuntimeFailedConfig'}" : "%d}",
                    1 + abs(x - 13) + abs(y - 5));
    }
    text_add(&cache, ending);
    write_json(path, cache.data);
    text_clear(&cache);
}

static const cJSON *replay(const char *options)
{
    write_cache("blur.json", "}}");
    return json_line(shell_expect(0, "tune replay blur.json --json %s", options).out, 0);
}

static int trial_count(const cJSON *result)
{
    return cJSON_GetArraySize(json_at(result, "trials"));
}

START_TEST(prints_every_trial_and_the_best_in_nanoseconds)
{
    const cJSON *result = replay("--strategy exhaustive --trials 1000");
    ck_assert_str_eq(text_at(result, "kernel"), "blur");
    ck_assert_str_eq(text_at(result, "device"), "Card");
    ck_assert_int_eq(trial_count(result), SIDE * SIDE);
    ck_assert_str_eq(text_at(result, "trials.0.status"), "crash");
    ck_assert(!cJSON_HasObjectItem(json_at(result, "trials.0"), "time_ns"));
    ck_assert_double_eq(number_at(result, "best.config.x"), 13);
    ck_assert_double_eq(number_at(result, "best.time_ns"), 1e6);
}
END_TEST

START_TEST(keeps_to_the_budget_with_trials_in_flight)
{
    ck_assert_int_eq(trial_count(replay("--trials 21 --in-flight 8")), 21);
    ck_assert_int_eq(trial_count(replay("--trials 21 --in-flight 8 --strategy anneal-direct")), 21);
    ck_assert_int_eq(trial_count(replay("--trials 3 --in-flight 1000")), 3);
}
END_TEST

START_TEST(the_seed_decides_the_run)
{
    const cJSON *first = replay("--trials 20 --seed 4");
    ck_assert(cJSON_Compare(first, replay("--trials 20 --seed 4"), true));
    ck_assert(!cJSON_Compare(first, replay("--trials 20 --seed 5"), true));
}
END_TEST

START_TEST(stops_by_itself_and_says_why)
{
    write_cache("blur.json", "}}");
    struct ran ran = shell_expect(0, "tune replay blur.json");
    assert_contains(ran.out, "stopped: no gain in the last");
    assert_contains(ran.out, "1.00 ms  0.0%\nbest: {\"x\":13,\"y\":5}");
}
END_TEST

START_TEST(a_prior_guides_the_search_and_adds_no_trial)
{
    write_cache("other.json", "}}");
    const cJSON *result = replay("--trials 3 --prior other.json");
    ck_assert_int_eq(trial_count(result), 3);
    ck_assert_double_eq(number_at(result, "best.time_ns"), 1e6);
    assert_contains(shell_expect(0, "tune replay blur.json --trials 1 --prior other.json").err,
                    "400 trials from other.json");
}
END_TEST

START_TEST(replays_a_recording_that_was_cut_short)
{
    write_cache("cut.json", ",");
    struct ran ran = shell_expect(0, "gzip cut.json && tune replay cut.json.gz --trials 5");
    assert_contains(ran.out, "5 of 400 configurations");
}
END_TEST

START_TEST(bad_input_is_named)
{
    write_cache("blur.json", "}}");
    write_json("failed.json", "{'kernel_name': 'k', 'tune_params_keys': ['x'], 'cache':"
                              "{'1': {'x': 1, 'time': 'InvalidConfig'}}}");
    assert_contains(shell_expect(2, "tune replay failed.json").err, "failed.json");
    assert_contains(shell_expect(2, "tune replay blur.json --prior gone.json").err, "gone.json");
    assert_contains(shell_expect(2, "tune replay blur.json --strategy best").err, "anneal-direct");
    assert_contains(shell_expect(2, "tune replay blur.json --in-flight 0").err, "--in-flight");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, prints_every_trial_and_the_best_in_nanoseconds);
    tcase_add_test(tests, keeps_to_the_budget_with_trials_in_flight);
    tcase_add_test(tests, the_seed_decides_the_run);
    tcase_add_test(tests, stops_by_itself_and_says_why);
    tcase_add_test(tests, a_prior_guides_the_search_and_adds_no_trial);
    tcase_add_test(tests, replays_a_recording_that_was_cut_short);
    tcase_add_test(tests, bad_input_is_named);
}
