// `tune show` and `tune report`, on stores with known contents.
#include "base/file.h"
#include "schema/records/cost.h"
#include "tests/results/report/fixture.h"

#define WIDE "{'knobs': {'X': 'range(100000)'}}"

// X counts the trials, and the time halves at trial number `gain`.
static void pretend_gain_at(int gain, int trials)
{
    struct pretence run = {.spec = WIDE, .default_config = "{'X':1}"};
    pretend_begin(&run);
    for (int x = 1; x <= trials; x++) {
        pretend_trial(&run, TIMED((x < gain ? 2000 : 1000) - x * 0.01), "{'X':%d}", x);
    }
    pretend_end(&run);
}

static const struct {
    int gain;
    int trials;
    const char *verdict;
} histories[] = {{30, 100, "settled"}, {90, 100, "improving"}, {2, 10, "too few"}};

START_TEST(a_run_has_settled_once_a_third_of_it_has_gained_little)
{
    pretend_gain_at(histories[_i].gain, histories[_i].trials);
    const cJSON *task = shown("k");
    ck_assert_str_eq(text_at(task, "convergence.verdict"), histories[_i].verdict);
    ck_assert_int_eq(number_at(task, "convergence.near_after"), histories[_i].gain);
    ck_assert_double_eq_tol(number_at(task, "default.gap"), 1, 0.01);
}
END_TEST

START_TEST(the_top_is_what_a_lookup_gives_whatever_lower_bounds_and_invalid_trials_say)
{
    struct pretence run = {.spec = "{'knobs': {'X': 'range(9)'}, 'constraints': ['X != 1']}"};
    pretend_begin(&run);
    pretend_trial(&run, TIMED(10), "{'X':1}");
    pretend_trial(&run, CUT_OFF(90), "{'X':2}");
    pretend_trial(&run, (struct outcome){OUTCOME_OK, 100, {100, 110, 120}, .sample_count = 3},
                  "{'X':3}");
    pretend_trial(&run, TIMED(150), "{'X':4}");
    pretend_end(&run);
    const cJSON *task = shown("k --top 2");
    ck_assert_int_eq(number_at(task, "invalid"), 1);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "top")), 2);
    ck_assert_str_eq(text_at(task, "top.0.words"), "X=3");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "convergence.steps")), 1);
    const char *text = shell_expect(0, "tune show k").out;
    assert_contains(text, "± 9.1% of 3");
    assert_contains(text, "≥ 90.0 ns");
    assert_contains(text, "+50%");
    assert_contains(text, "1 left out");
}
END_TEST

START_TEST(failures_are_grouped_by_message_apart_from_numbers_and_places)
{
    struct pretence run = {.spec = "{'knobs': {'X': 'range(50)', 'V': [1, 16]}}"};
    pretend_begin(&run);
    pretend_trial(&run, FAILED(OUTCOME_CRASH, "\x1b[2JAborted"), "{'V':1,'X':0}");
    for (int x = 1; x <= 4; x++) {
        char *wrong = until_test_ends(xformat("got %g at index %d", x == 2 ? NAN : -1.5 * x, x));
        char *broken = until_test_ends(xformat("In file %d\nk%d.c:%d: error: no", x, x, x));
        pretend_trial(&run, FAILED(OUTCOME_WRONG, wrong), "{'V':16,'X':%d}", x);
        pretend_trial(&run, x < 3 ? FAILED(OUTCOME_BUILD_ERROR, broken) : TIMED(5),
                      "{'V':1,'X':%d}", x);
    }
    pretend_end(&run);
    const char *text = shell_expect(0, "tune show k").out;
    assert_contains(text,
                    "4 wrong, all with V=16: got -1.5 at index 1\n      for example X=1 V=16");
    assert_contains(text, "2 build_error: error: no\n");
    assert_contains(text, "1 crash");
    assert_lacks(text, "\x1b");
    const cJSON *task = shown("k");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "failures")), 3);
    ck_assert_int_eq(number_at(task, "spending.wrong.build_ms"), 400);
    ck_assert_int_eq(number_at(task, "spending.ok.measure_ms"), 20);
}
END_TEST

START_TEST(a_task_where_all_failed_in_countless_ways_is_still_shown)
{
    struct pretence run = {.spec = WIDE};
    pretend_begin(&run);
    for (int x = 0; x < 100; x++) {
        pretend_trial(&run, FAILED(OUTCOME_CRASH, until_test_ends(xformat("in f%d", x))),
                      "{'X':%d}", x);
    }
    pretend_end(&run);
    const char *text = shell_expect(0, "tune show k").out;
    assert_contains(text, "There is no winner");
    assert_contains(text, "60 crash: other causes");
    shell_expect(0, "tune report");
}
END_TEST

START_TEST(an_objective_to_maximise_is_shown_as_its_own_number)
{
    struct pretence run = {.spec = WIDE, .objective = {"score", true}};
    pretend_begin(&run);
    for (int x = 0; x < 30; x++) {
        char *metrics = until_test_ends(xformat("{\"score\":%d}", x - 9));
        pretend_trial(&run, (struct outcome){.time_ns = x, .metrics = metrics}, "{'X':%d}", x);
    }
    pretend_end(&run);
    const cJSON *task = shown("k");
    ck_assert_int_eq(number_at(task, "top.0.value"), 20);
    ck_assert_int_eq(number_at(task, "convergence.steps.0.value"), -9);
    ck_assert_double_eq_tol(number_at(task, "top.1.gap"), 0.05, 1e-6);
    ck_assert_double_eq(importance_of(task, "X"), 1);
    assert_contains(shell_expect(0, "tune show k").out, "score -9 ▁");
}
END_TEST

START_TEST(an_imported_configuration_is_listed_once_at_its_best)
{
    struct pretence run = {.origin = "autotvm"};
    pretend_begin(&run);
    pretend_trial(&run, TIMED(30), "{'tile':[-1,4]}");
    pretend_trial(&run, TIMED(10), "{'tile':[-1,4]}");
    pretend_trial(&run, TIMED(20), "{'tile':[-1,8]}");
    pretend_end(&run);
    const cJSON *task = shown("k");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(task, "top")), 2);
    ck_assert_int_eq(number_at(task, "top.0.trial"), 2);
    ck_assert(cJSON_IsNull(json_at(task, "command")));
    assert_contains(shell_expect(0, "tune show k").out, "imported from autotvm, and not verified");
}
END_TEST

// The trials are for T[1] = 2, 4 and 8. A time of 0 stands for none.
static void pretend_shape(int n, const char *device, const struct outcome outcomes[3])
{
    struct pretence run = {
        .spec = "{'shape': {'N': 8}, 'knobs': {'T': {'split': 'N', 'parts': 2}},"
                " 'constraints': ['T[0] > 1']}",
        .shape = until_test_ends(xformat("{'N':%d}", n)),
        .device = device,
    };
    pretend_begin(&run);
    for (int i = 0; i < 3; i++) {
        if (outcomes[i].time_ns > 0 || outcomes[i].status != OUTCOME_OK) {
            pretend_trial(&run, outcomes[i], "{'T':[%d,%d]}", n / (2 << i), 2 << i);
        }
    }
    pretend_end(&run);
}

START_TEST(a_winner_is_priced_on_other_devices_and_refitted_to_other_shapes)
{
    pretend_shape(8, "a", (struct outcome[]){TIMED(10), TIMED(20), TIMED(0)});
    pretend_shape(64, "d", (struct outcome[]){TIMED(10), TIMED(20), TIMED(0)});
    pretend_shape(64, "c", (struct outcome[]){TIMED(10), TIMED(20), FAILED(OUTCOME_CRASH, NULL)});
    pretend_shape(32, "b", (struct outcome[]){TIMED(10), TIMED(20), CUT_OFF(30)});
    pretend_shape(64, "a", (struct outcome[]){TIMED(15), TIMED(20), TIMED(10)});
    const cJSON *task = shown("k");
    const char *expected[] = {"best", "≥ 3.0×", "crash", "untried", "invalid"};
    for (int i = 0; i < (int)COUNT_OF(expected); i++) {
        const cJSON *transfer = cJSON_GetArrayItem(json_at(task, "winner_on"), i);
        ck_assert_str_eq(text_at(transfer, "text"), expected[i]);
    }
    ck_assert(cJSON_IsTrue(json_at(task, "winner_on.1.refitted")));
    assert_contains(shell_expect(0, "tune show k").out, "task 4     +50%  best");
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune show --shape N=64 --json").out), 3);
    ck_assert_str_eq(text_at(shown("--device B"), "command"),
                     "tune try k.json --shape N=32 --device b");
}
END_TEST

START_TEST(a_winner_that_was_not_measured_elsewhere_is_judged_by_its_neighbours)
{
    struct pretence there = {.origin = "t4", .device = "there"};
    pretend_begin(&there);
    pretend_trial(&there, TIMED(10), "{'A':1,'B':1,'C':1}");
    pretend_trial(&there, TIMED(11), "{'A':1,'B':0,'C':0}");
    pretend_trial(&there, TIMED(13), "{'A':0,'B':1,'C':0}");
    pretend_trial(&there, TIMED(90), "{'A':0,'B':0,'C':1}");
    pretend_end(&there);
    struct pretence here = {.origin = "t4", .device = "here"};
    pretend_begin(&here);
    pretend_trial(&here, TIMED(1), "{'A':0,'B':0,'C':0}");
    pretend_trial(&here, TIMED(2), "{'A':0,'B':0,'C':1}");
    pretend_end(&here);
    ck_assert_str_eq(text_at(shown("k"), "winner_on.1.text"), "~ +30%");
}
END_TEST

START_TEST(stale_tasks_are_left_out_unless_asked_for_and_nothing_is_no_answer)
{
    shell_expect(3, "tune show");
    pretend_gain_at(2, 3);
    struct pretence run = {.spec = WIDE, .version = "2"};
    pretend_begin(&run);
    pretend_trial(&run, TIMED(7), "{'X':7}");
    pretend_end(&run);
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune show --json").out), 1);
    ck_assert_str_eq(text_at(shown("--task 1"), "state"), "stale: old version");
    assert_contains(shell_expect(3, "tune show other").err, "never tuned");
    assert_contains(shell_expect(3, "tune report k --device gpu").err, "no results that match");
    shell_expect(2, "tune show k --shape N");
    ck_assert(!file_exists("tune-report.html"));
}
END_TEST

START_TEST(a_report_replaces_only_a_report_and_keeps_markup_out_of_its_elements)
{
    struct pretence run = {.kernel = "</script><!--<i>", .origin = "t4"};
    pretend_begin(&run);
    pretend_trial(&run, TIMED(7), "{'<u>':'/* scripts */'}");
    pretend_end(&run);
    ck_assert_str_eq(shell_expect(0, "tune report").out, "tune-report.html\n");
    shell_expect(0, "tune report && tune report --output - | cmp - tune-report.html");
    ck_assert_str_eq(shell("grep -c '<[iu]>' tune-report.html").out, "0\n");
    shell_expect(0, "grep -q 'u003cu>' tune-report.html && grep -q 'MIT License' tune-report.html");
    assert_contains(shell_expect(2, "tune report --output tune.db").err, "not written by tune");
    shell_expect(0, "tune show");
}
END_TEST

START_TEST(one_stall_does_not_make_a_spread)
{
    const struct outcome three = {OUTCOME_OK, 100, {100, 9000, 101}, .sample_count = 3};
    const struct outcome two = {OUTCOME_OK, 100, {100, 9000}, .sample_count = 2};
    const struct short_text of_three = cost_details(&three, 0);
    const struct short_text of_two = cost_details(&two, 0);
    ck_assert_str_eq(of_three.text, " ± 1.0% over 3 runs");
    ck_assert_str_eq(of_two.text, " over 2 runs");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_stall_does_not_make_a_spread);
    tcase_add_loop_test(tests, a_run_has_settled_once_a_third_of_it_has_gained_little, 0,
                        COUNT_OF(histories));
    tcase_add_test(tests,
                   the_top_is_what_a_lookup_gives_whatever_lower_bounds_and_invalid_trials_say);
    tcase_add_test(tests, failures_are_grouped_by_message_apart_from_numbers_and_places);
    tcase_add_test(tests, a_task_where_all_failed_in_countless_ways_is_still_shown);
    tcase_add_test(tests, an_objective_to_maximise_is_shown_as_its_own_number);
    tcase_add_test(tests, an_imported_configuration_is_listed_once_at_its_best);
    tcase_add_test(tests, a_winner_is_priced_on_other_devices_and_refitted_to_other_shapes);
    tcase_add_test(tests, a_winner_that_was_not_measured_elsewhere_is_judged_by_its_neighbours);
    tcase_add_test(tests, stale_tasks_are_left_out_unless_asked_for_and_nothing_is_no_answer);
    tcase_add_test(tests, a_report_replaces_only_a_report_and_keeps_markup_out_of_its_elements);
}
