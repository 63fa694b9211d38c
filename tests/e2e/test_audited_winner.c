// When a run audits, and what it then records and says.
#include <signal.h>

#include "tests/e2e/kernel.h"
#include "tests/support/background.h"

// Each X has its own code. X=1 and X=2 are by far the quickest, and need aligned buffers. The
// default is the slowest.
#define ALIGNED_ARE_QUICK                                                  \
    VARY "if (X == 1 || X == 2) { if ((unsigned long)x % 16) y[0] += 1; }" \
         "else usleep(X ? 2000 : 60000);"

#define KNOBS(count) REFERENCE "'knobs': {'X': 'range(" #count ")'}"

static void assert_lookup_gives(int x)
{
    const cJSON *answer = json_line(shell_expect(0, "tune best k.json --json").out, 0);
    ck_assert_int_eq(number_at(answer, "config.X"), x);
}

START_TEST(a_trial_that_lost_to_wrong_ones_is_measured_again_and_wins)
{
    kernel_write(ALIGNED_ARE_QUICK, KNOBS(4));
    const cJSON *result = kernel_run(0, "--strategy exhaustive");
    ck_assert_int_eq(number_at(result, "best.config.X"), 3);
    ck_assert(cJSON_IsTrue(json_at(result, "best.audited")));
    ck_assert_str_eq(text_at(trial_with(result, 1), "status"), "wrong");
    ck_assert_str_eq(text_at(trial_with(result, 2), "status"), "wrong");
    assert_contains(text_at(result, "rejected.message"), "align");
    ck_assert_double_gt(number_at(result, "rejected.gain"), 1);
    assert_lookup_gives(3);
}
END_TEST

START_TEST(the_summary_says_what_was_rejected_and_a_second_run_builds_nothing)
{
    kernel_write(ALIGNED_ARE_QUICK, COUNTING_COMPILER KNOBS(2));
    struct ran ran = shell_expect(0, "tune run k.json");
    assert_contains(ran.out, "winner    X=0");
    assert_contains(ran.out, "rejected  X=1");
    assert_contains(ran.out, "Allowing it would gain");
    assert_lacks(ran.out, "from before");
    size_t compiles = compile_count();
    assert_contains(shell_expect(0, "tune run k.json").out, "rejected  X=1");
    ck_assert_uint_eq(compile_count(), compiles);
}
END_TEST

START_TEST(a_new_default_reopens_a_failed_audit_and_its_assumption_is_stated)
{
    kernel_write(ALIGNED_ARE_QUICK, KNOBS(2));
    ck_assert_int_eq(number_at(kernel_run(0, ""), "best.config.X"), 0);
    kernel_write(ALIGNED_ARE_QUICK, "'default': {'X': 1}, " KNOBS(2));
    struct ran ran = shell_expect(0, "tune run k.json");
    assert_contains(ran.out, "winner    X=1");
    assert_contains(ran.out, "assumes   ");
    assert_lacks(ran.out, "rejected");
}
END_TEST

START_TEST(a_narrowed_space_gets_an_audited_winner_though_its_budget_is_spent)
{
    kernel_write(VARY "usleep(X == 2 ? 0 : X == 1 ? 2000 : 60000);", KNOBS(3));
    kernel_run(0, "--strategy exhaustive");
    kernel_write(VARY "usleep(X == 2 ? 0 : X == 1 ? 2000 : 60000);", KNOBS(2));
    ck_assert(cJSON_IsTrue(json_at(kernel_run(0, "--trials 1"), "best.audited")));
    assert_lookup_gives(1);
}
END_TEST

START_TEST(the_shortest_time_still_gives_an_audited_winner)
{
    kernel_write(VARY, KNOBS(1000000));
    ck_assert(cJSON_IsTrue(json_at(kernel_run(0, "--time 0.001"), "best.audited")));
}
END_TEST

START_TEST(ctrl_c_never_names_a_winner_that_would_fail)
{
    kernel_write(VARY "if (!X) usleep(5000); else if ((unsigned long)x % 16) y[0] += 1;",
                 KNOBS(1000000));
    write_file("log", "");
    struct process run = background_start("log", "tune run k.json --trials 1000000");
    wait_until(strstr(read_file("log"), "trial ") &&
               count_lines(shell("tune export --format csv").out) > 3);
    kill(run.pid, SIGINT);
    ck_assert_int_eq(background_wait(&run), 0);
    assert_contains(read_file("log"), "winner    X=0\n");
    assert_lookup_gives(0);
}
END_TEST

START_TEST(a_try_is_audited)
{
    kernel_write(ALIGNED_ARE_QUICK, KNOBS(4));
    struct ran ran = shell_expect(1, "tune try k.json X=1");
    assert_contains(ran.out, "X=1: wrong");
    assert_contains(ran.out, "align");
    assert_contains(shell_expect(0, "tune try k.json X=3").out, "X=3: ok");
    kernel_write(ALIGNED_ARE_QUICK, "'default': {'X': 2}, " KNOBS(4));
    assert_contains(shell_expect(0, "tune try k.json X=1").out, "assumes   ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_trial_that_lost_to_wrong_ones_is_measured_again_and_wins);
    tcase_add_test(tests, the_summary_says_what_was_rejected_and_a_second_run_builds_nothing);
    tcase_add_test(tests, a_new_default_reopens_a_failed_audit_and_its_assumption_is_stated);
    tcase_add_test(tests, a_narrowed_space_gets_an_audited_winner_though_its_budget_is_spent);
    tcase_add_test(tests, the_shortest_time_still_gives_an_audited_winner);
    tcase_add_test(tests, ctrl_c_never_names_a_winner_that_would_fail);
    tcase_add_test(tests, a_try_is_audited);
}
