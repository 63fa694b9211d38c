// A farm on a small disk.
#include "tests/support/farm.h"

static void start_small_farm(void)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    shell_expect(0, "mkdir state && mount -t tmpfs -o size=48m none state");
    farm_start_server("");
    farm_start_worker("");
}

static struct ran run_with_file(int mebibytes)
{
    write_json("k.json",
               "{'name': 'k', 'language': 'command', 'knobs': {'X': [1]},"
               " 'objective': 'cost', 'run': ['echo', 'cost: {X}'], 'depends': ['data']}");
    shell_expect(0, "head -c %dM /dev/urandom >data", mebibytes);
    return shell("timeout -k 1 50 tune run k.json" JOIN);
}

// One that the disk cannot take at all, and one that it cannot take twice.
START_TEST(a_file_that_does_not_fit_is_refused_and_the_farm_goes_on)
{
    start_small_farm();
    struct ran refused = run_with_file(_i ? 60 : 25);
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.err, "no room");
    ck_assert_int_eq(run_with_file(8).status, 0);
    assert_lacks(read_file("server.log"), "paused");
}
END_TEST

START_TEST(finished_jobs_files_make_way_for_new_ones)
{
    start_small_farm();
    for (int job = 0; job < 7; job++) {
        ck_assert_int_eq(run_with_file(8).status, 0);
    }
}
END_TEST

START_TEST(lookups_and_cancel_work_on_a_full_disk)
{
    start_small_farm();
    farm_write_gated_spec(20);
    farm_submit("--trials 20" GATE_OPTION);
    wait_until(gate_is_reached() && farm_job_trials(1) == 1);
    shell_expect(0, "rm -f state/tune-server.data/reserve");
    background_start("filler.log",
                     "timeout 60 sh -c 'while sleep 0.01; do cat /dev/zero >>state/filler; done'");
    wait_until(strstr(read_file("filler.log"), "cat: "));
    gate_open();
    wait_until(strstr(shell("tune jobs" JOIN).out, "the disk is full"));
    assert_contains(shell_expect(0, "TMPDIR=state tune show k.json" JOIN).out, "X");
    shell_expect(0, "tune cancel 1" JOIN);
    wait_until(farm_job_is(1, "cancelled"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_that_does_not_fit_is_refused_and_the_farm_goes_on, 0, 2);
    tcase_add_test(tests, finished_jobs_files_make_way_for_new_ones);
    tcase_add_test(tests, lookups_and_cancel_work_on_a_full_disk);
}
