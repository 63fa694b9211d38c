#include <signal.h>
#include <unistd.h>

#include "tests/daemon/farm/puppet.h"

// Every kind of file is used, and the generator and the input are outside the spec's folder.
static void write_project(void)
{
    write_file("my project/kernels/k.c", "#include \"add.h\"\n"
                                         "void k(signed char *y, const signed char *x) {\n"
                                         "    for (int i = 0; i < 4; i++) y[i] = ADD(x[i]);\n"
                                         "}\n");
    write_file("my project/include/add.h", "#define ADD(value) ((value) + X)\n");
    write_file("my project/data/x.raw", "abcd");
    write_file("my project/data/y.raw", "cdef");
    write_json("my project/kernels/k.json",
               "{'source': 'k.c', 'include': '../include', 'knobs': {'X': [1, 2, 3]}, 'args': ["
               " {'name': 'y', 'type': 'int8', 'size': 4, 'role': 'out',"
               "  'expected': '../data/y.raw'},"
               " {'name': 'x', 'type': 'int8', 'size': 4, 'file': '../data/x.raw'}]}");
}

START_TEST(a_job_needs_no_shared_disk)
{
    farm_start_server("");
    write_project();
    shell_expect(0, "tune run 'my project/kernels/k.json' --detach" JOIN);
    shell_expect(0, "mv 'my project' elsewhere");
    farm_start_worker("");
    shell_expect(0, "tune watch 1" JOIN);

    const char *best = shell_expect(0, "tune best elsewhere/kernels/k.json --json" JOIN).out;
    ck_assert_int_eq(number_at(json_line(best, 0), "config.X"), 2);
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune export k --format csv" JOIN).out), 4);
    shell_expect(0, "mkdir temporary && TMPDIR=temporary tune best k" JOIN " && rmdir temporary");
    shell_expect(2, "tune best k --db state/tune.db" JOIN);
}
END_TEST

START_TEST(a_missing_interpreter_is_reported_at_submission)
{
    farm_start_server("");
    write_json("k.json", "{'name': 'k', 'language': 'c', 'generate': ['no-such-python', 'gen.py'],"
                         " 'depends': ['gen.py'], 'knobs': {'X': [1]},"
                         " 'args': [{'name': 'y', 'type': 'int8', 'size': 4, 'role': 'out'}]}");
    write_file("gen.py", "");
    struct ran ran = shell("tune run k.json --detach" JOIN);
    ck_assert_int_ne(ran.status, 0);
    assert_contains(ran.err, "no-such-python");
}
END_TEST

START_TEST(a_job_says_which_worker_it_waits_for)
{
    farm_start_server("");
    farm_start_worker("--label plain");
    farm_write_spec(2, "");
    farm_submit("--device cooled");
    wait_until(cJSON_HasObjectItem(farm_job(1), "waiting_for"));
    assert_contains(shell_expect(0, "tune jobs" JOIN).out, "cooled");
    ck_assert(farm_job_is(1, "waiting"));

    farm_start_worker("--label cooled");
    wait_until(farm_job_is(1, "done"));
    assert_contains(text_at(farm_job(1), "tasks.0.device"), "cooled");
    farm_assert_complete(2);
}
END_TEST

START_TEST(each_kind_of_device_gets_a_task)
{
    farm_start_server("");
    farm_start_worker("--label one");
    farm_start_worker("--label two");
    farm_start_worker("--label two");
    wait_until(count_lines(shell("tune workers --json" JOIN).out) == 3);
    farm_write_spec(2, "");
    const char *tasks = shell_expect(0, "tune run k.json --device all --json" JOIN).out;
    ck_assert_uint_eq(count_lines(tasks), 2);
    ck_assert_str_ne(text_at(json_line(tasks, 0), "device"),
                     text_at(json_line(tasks, 1), "device"));
}
END_TEST

START_TEST(a_cancelled_job_ends_its_follower_and_frees_its_worker)
{
    farm_start_server("");
    farm_start_worker("");
    farm_write_spec(100000, "");
    struct process client = background_start("client.log", "tune run k.json --trials 100000" JOIN);
    wait_until(*shell("tune jobs --json" JOIN).out && farm_job_trials(1) >= 2);
    shell_expect(0, "tune cancel 1" JOIN);
    background_wait(&client);
    ck_assert(farm_job_is(1, "cancelled"));
    assert_contains(read_file("client.log"), "cancelled");
    wait_until(strstr(shell("tune workers" JOIN).out, "idle"));
    shell_expect(0, "tune best k" JOIN);
    shell_expect(2, "tune cancel 2" JOIN);
    shell_expect(2, "tune cancel first" JOIN);
}
END_TEST

START_TEST(a_job_outlives_its_client_and_can_be_followed_again)
{
    farm_start_server("");
    farm_write_spec(4, "");
    struct process client = background_start("client.log", "tune run k.json" JOIN);
    wait_until(*shell("tune jobs --json" JOIN).out);
    process_stop(&client);
    farm_start_worker("");
    assert_contains(shell_expect(0, "tune watch 1" JOIN).out, "winner");
    const cJSON *watched = json_line(shell_expect(0, "tune watch 1 --json" JOIN).out, 0);
    const cJSON *best = json_line(shell_expect(0, "tune best k --json" JOIN).out, 0);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(watched, "trials")), 4);
    ck_assert_int_eq(number_at(watched, "best.config.X"), number_at(best, "config.X"));
    farm_assert_complete(4);
}
END_TEST

START_TEST(a_missing_cross_compiler_is_named_and_blames_nothing)
{
    farm_start_server("");
    farm_write_spec(2, "");
    struct puppet board = puppet_new("board");
    xstrset(&board.poll.worker.device.abi, "s390x-linux-gnu");
    xstrset(&board.poll.worker.device.features, "");
    farm_submit("");
    wait_until(puppet_poll(&board, 2000) == LINK_DENIED ||
               strstr(shell("tune jobs --json" JOIN).out, "gcc-s390x-linux-gnu"));
    wait_until(farm_job_is(1, "failed"));
    size_t trials = 0;
    farm_trials(&trials);
    ck_assert_uint_eq(trials, 0);
    puppet_free(&board);
}
END_TEST

START_TEST(endless_jobs_share_one_worker)
{
    farm_start_server("");
    farm_write_spec(100000, "");
    farm_submit("--shape S=1 --trials 100000 --priority 3");
    farm_submit("--shape S=2 --trials 100000 --priority 3");
    farm_start_worker("");
    wait_until(farm_job_trials(1) >= 3 && farm_job_trials(2) >= 3);
    ck_assert_int_eq(number_at(farm_job(2), "priority"), 3);
}
END_TEST

START_TEST(the_first_task_to_start_does_not_take_a_whole_shared_budget)
{
    farm_start_server("--builds 32");
    farm_start_worker("");
    farm_write_spec(100, "");
    for (int run = 0; run < 2; run++) {
        shell_expect(0, "tune run k.json $(seq -f '--shape S=%%g' 12) --total-trials 14" JOIN);
        size_t trials = 0;
        farm_trials(&trials);
        ck_assert_uint_eq(trials, 14);
    }
}
END_TEST

START_TEST(quick_build_errors_do_not_end_a_task_before_its_default_has_run)
{
    farm_start_server("--builds 32");
    setenv("TUNE_CORES_LOCK", "worker.lock", true); // Its wait at the gate must hold up no build.
    farm_start_worker("");
    const char *statement =
        until_test_ends(xformat("\n#if X\n#error\n#endif\n%s", gate_close("1")));
    farm_write_spec_with(30, statement, GATE_TIMEOUT);
    farm_submit("--strategy exhaustive");
    wait_until(farm_job_trials(1) >= 11);
    gate_open();
    shell_expect(0, "tune watch 1" JOIN);
    ck_assert_uint_eq(farm_job_trials(1), 30);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_job_needs_no_shared_disk);
    tcase_add_test(tests, a_missing_interpreter_is_reported_at_submission);
    tcase_add_test(tests, a_job_says_which_worker_it_waits_for);
    tcase_add_test(tests, each_kind_of_device_gets_a_task);
    tcase_add_test(tests, a_cancelled_job_ends_its_follower_and_frees_its_worker);
    tcase_add_test(tests, a_job_outlives_its_client_and_can_be_followed_again);
    tcase_add_test(tests, a_missing_cross_compiler_is_named_and_blames_nothing);
    tcase_add_test(tests, endless_jobs_share_one_worker);
    tcase_add_test(tests, the_first_task_to_start_does_not_take_a_whole_shared_budget);
    tcase_add_test(tests, quick_build_errors_do_not_end_a_task_before_its_default_has_run);
}
