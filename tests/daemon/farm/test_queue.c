// Jobs and tasks that wait for their turn.
#include <signal.h>

#include "tests/support/farm.h"

static void write_command_spec(size_t shapes, const char *knob)
{
    struct text list = {0};
    for (size_t i = 1; i <= shapes; i++) {
        text_format(&list, "%s{'S': %zu}", i > 1 ? ", " : "", i);
    }
    write_json("k.json",
               until_test_ends(xformat("{'name': 'k', 'language': 'command', 'shapes': [%s],"
                                       " 'knobs': {'X': '%s'}, 'objective': 'cost',"
                                       " 'run': ['echo', '{S} cost: 1{X}']}",
                                       list.data, knob)));
    text_clear(&list);
}

static size_t stored_trials(void)
{
    size_t count = 0;
    farm_trials(&count);
    return count;
}

#define ENDLESS "--strategy random --trials 900000000"

START_TEST(an_urgent_job_takes_a_task_from_a_starved_one_and_gives_it_back)
{
    write_command_spec(1, "range(1000000)");
    farm_start_server("");
    farm_start_worker("");
    farm_submit(ENDLESS " --priority -5");
    wait_until(farm_job_trials(1) > 0);
    farm_submit(ENDLESS " --shape S=2");
    farm_submit(ENDLESS " --priority -5");
    wait_until(farm_job_trials(2) > 0);
    size_t wanted = farm_job_trials(1) + 200;
    shell_expect(0, "tune run k.json --strategy random --priority 9 --trials %zu" JOIN, wanted);
    ck_assert_uint_ge(farm_job_trials(4), wanted);

    shell_expect(0, "tune cancel 2 3" JOIN);
    wait_until(farm_job_trials(1) > farm_job_trials(4));
}
END_TEST

START_TEST(jobs_that_want_one_task_get_it_most_urgent_first)
{
    write_command_spec(1, "range(1000000)");
    farm_start_server("");
    farm_start_worker("");
    farm_submit(ENDLESS " --priority 9");
    farm_submit(ENDLESS " --priority 1");
    farm_submit(ENDLESS " --priority 5");
    wait_until(farm_job_trials(1) > 0 && farm_job_is(2, "waiting") && farm_job_is(3, "waiting"));
    shell_expect(0, "tune cancel 1" JOIN);
    wait_until(farm_job_trials(3) > 0);
    ck_assert_uint_eq(farm_job_trials(2), 0);
}
END_TEST

START_TEST(more_shapes_than_are_active_at_once_all_finish_across_a_restart)
{
    write_command_spec(150, "range(2)");
    struct process server = farm_start_server("");
    farm_start_worker("");
    farm_submit("");
    wait_until(farm_job_trials(1) > 0);
    kill(server.pid, SIGTERM);
    ck_assert_int_eq(background_wait(&server), 0);
    farm_start_server("");
    wait_until(farm_job_is(1, "done"));
    ck_assert_uint_eq(stored_trials(), 300);
}
END_TEST

START_TEST(a_shared_budget_reaches_every_one_of_many_shapes)
{
    write_command_spec(80, "range(100)");
    farm_start_server("");
    farm_start_worker("");
    shell_expect(0, "tune run k.json --total-trials 90" JOIN);
    ck_assert_uint_eq(stored_trials(), 90);
}
END_TEST

START_TEST(a_long_queue_says_so_and_lets_an_urgent_job_through)
{
    write_command_spec(1, "range(1000000)");
    farm_start_server("");
    farm_start_worker("");
    shell_expect(0, "for s in $(seq 40); do tune run k.json --detach --shape S=$s " ENDLESS JOIN
                    " || exit; done");
    assert_contains(text_at(farm_job(40), "waiting_for"), "its turn");
    shell_expect(0, "tune run k.json --shape S=99 --priority 1 --trials 3" JOIN);
    shell_expect(0, "tune cancel $(seq 39)" JOIN);
    wait_until(farm_job_trials(40) > 0);
}
END_TEST

START_TEST(a_later_job_draws_on_what_another_process_stored_meanwhile)
{
    write_command_spec(1, "range(5)");
    farm_start_server("");
    farm_start_worker("");
    assert_lacks(shell_expect(0, "tune run k.json" JOIN).err, "drawing on");
    shell_expect(0, "tune run k.json --shape S=2 --db other.db");
    shell_expect(0, "tune merge other.db --db state/tune.db");
    assert_contains(shell_expect(0, "tune run k.json --shape S=3" JOIN).err,
                    "drawing on 10 trials of history (other shapes)");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_urgent_job_takes_a_task_from_a_starved_one_and_gives_it_back);
    tcase_add_test(tests, jobs_that_want_one_task_get_it_most_urgent_first);
    tcase_add_test(tests, more_shapes_than_are_active_at_once_all_finish_across_a_restart);
    tcase_add_test(tests, a_shared_budget_reaches_every_one_of_many_shapes);
    tcase_add_test(tests, a_long_queue_says_so_and_lets_an_urgent_job_through);
    tcase_add_test(tests, a_later_job_draws_on_what_another_process_stored_meanwhile);
}
