#include <signal.h>

#include "tests/daemon/farm/puppet.h"

static bool store_has_time(double time_ns)
{
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    while (count > 0 && trials[count - 1].time_ns != time_ns) {
        count--;
    }
    return count > 0;
}

START_TEST(a_result_is_in_the_store_by_the_time_it_is_acknowledged)
{
    struct process server = farm_start_server("");
    farm_write_spec(100, "");
    farm_submit("--trials 100");
    struct puppet puppet = puppet_new("puppet");
    for (int round = 0; round < 4; round++) {
        puppet_await_trial(&puppet, 1e6);
        puppet_measure(&puppet, 1e6 + round);
        ck_assert_int_eq(puppet_poll(&puppet, PATIENCE_MS), LINK_OK);
        process_stop(&server);
        ck_assert(store_has_time(1e6 + round));
        server = farm_start_server("");
        reply_clear(&puppet.grant);
    }
    puppet_free(&puppet);
}
END_TEST

START_TEST(a_result_that_is_sent_twice_counts_once)
{
    farm_start_server("");
    farm_write_spec(100, "");
    farm_submit("--trials 100");
    struct puppet puppet = puppet_new("puppet");
    puppet_await_trial(&puppet, 1e6);
    puppet_measure(&puppet, 1e6);
    for (int repeat = 0; repeat < 3; repeat++) {
        ck_assert_int_eq(puppet_poll(&puppet, PATIENCE_MS), LINK_OK);
    }
    size_t count = 0;
    farm_trials(&count);
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(farm_job_trials(1), 1);
    puppet_free(&puppet);
}
END_TEST

START_TEST(a_lost_workers_trial_goes_to_another_and_its_late_result_is_ignored)
{
    farm_start_server("");
    farm_write_spec(3, "");
    farm_submit("");
    struct puppet lost = puppet_new("lost");
    puppet_await_trial(&lost, 1e6);
    puppet_hang_up(&lost);
    farm_start_worker("");
    wait_until(farm_job_is(1, "done"));

    puppet_measure(&lost, 0.125);
    lost.poll.worker.leaving = true;
    ck_assert_int_eq(puppet_poll(&lost, PATIENCE_MS), LINK_OK);
    ck_assert(!store_has_time(0.125));
    farm_assert_complete(3);
    puppet_free(&lost);
}
END_TEST

START_TEST(a_crash_and_a_timeout_are_told_apart_and_the_limit_is_reported)
{
    farm_start_server("");
    farm_start_worker("");
    farm_write_spec_with(3, "if (X == 1) abort(); while (X == 2) pause()", "'timeout': 2.25,");
    shell_expect(0, "tune run k.json --no-cutoff" JOIN);
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    const enum outcome_status expected[] = {OUTCOME_OK, OUTCOME_CRASH, OUTCOME_TIMEOUT};
    ck_assert_uint_eq(count, 3);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(trials[i].status, expected[trials[i].x]);
        if (trials[i].status == OUTCOME_TIMEOUT) {
            assert_contains(trials[i].message, "2.25 s");
        }
    }
}
END_TEST

static const int stop_signals[] = {SIGTERM, SIGKILL};

START_TEST(a_restarted_server_resumes_and_everyone_comes_back)
{
    struct process server = farm_start_server("");
    farm_start_worker("");
    farm_write_gated_spec(10);
    struct process client = background_start("client.log", "tune run k.json" GATE_OPTION JOIN);
    wait_until(gate_is_reached());
    kill(server.pid, stop_signals[_i]);
    wait_until(process_ended(&server, 0) || strstr(read_file("server.log"), "stopping"));
    gate_open();
    ck_assert_int_eq(background_wait(&server), stop_signals[_i] == SIGTERM ? 0 : 128 + SIGKILL);
    shell_expect(0, "tune best k --db state/tune.db");

    farm_start_server("");
    ck_assert_msg(background_wait(&client) == 0, "%s", read_file("client.log"));
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune jobs --json" JOIN).out), 1);
    farm_assert_complete(10);
}
END_TEST

START_TEST(a_second_server_on_one_folder_is_refused)
{
    farm_start_server("");
    const char *token = read_file("state/admin.token");
    shell_expect(1, "tune-server --state state --listen 127.0.0.1:0");
    ck_assert_str_eq(read_file("state/admin.token"), token);
}
END_TEST

START_TEST(an_interrupted_run_gives_up_on_a_server_that_is_away)
{
    struct process server = farm_start_server("");
    farm_write_spec(2, "");
    struct process run = background_start("run.log", "tune run k.json --device all" JOIN);
    wait_until(strstr(read_file("run.log"), "worker"));
    kill(server.pid, SIGKILL);
    wait_until(strstr(read_file("run.log"), "keeps trying"));
    kill(run.pid, SIGTERM);
    background_wait(&run);
    assert_contains(read_file("run.log"), "job 1 was not cancelled");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_interrupted_run_gives_up_on_a_server_that_is_away);
    tcase_add_test(tests, a_result_is_in_the_store_by_the_time_it_is_acknowledged);
    tcase_add_test(tests, a_result_that_is_sent_twice_counts_once);
    tcase_add_test(tests, a_lost_workers_trial_goes_to_another_and_its_late_result_is_ignored);
    tcase_add_test(tests, a_crash_and_a_timeout_are_told_apart_and_the_limit_is_reported);
    tcase_add_loop_test(tests, a_restarted_server_resumes_and_everyone_comes_back, 0,
                        COUNT_OF(stop_signals));
    tcase_add_test(tests, a_second_server_on_one_folder_is_refused);
}
