// Real workers, of which one has FAULTY in its environment and misbehaves for it.
#include <signal.h>

#include "tests/support/farm.h"

enum {
    CONFIGURATIONS = 8
};

static struct process start_worker(const char *name, const char *options)
{
    if (strcmp(name, "faulty") == 0) {
        setenv("FAULTY", "1", true);
    }
    struct process worker =
        farm_start_worker(until_test_ends(xformat("--name %s %s", name, options)));
    unsetenv("FAULTY");
    wait_until(strstr(shell("tune workers" JOIN).out, name));
    return worker;
}

static struct ran tune(void)
{
    return shell_expect(0, "tune run k.json --strategy exhaustive --no-cutoff" JOIN);
}

static size_t failures(void)
{
    size_t count = 0;
    size_t failed = 0;
    const struct farm_trial *trials = farm_trials(&count);
    for (size_t i = 0; i < count; i++) {
        failed += !outcome_has_time(trials[i].status);
    }
    return failed;
}

static void assert_only_faulty_is_set_aside(const struct ran *run)
{
    assert_contains(run->err, "worker faulty is set aside");
    assert_lacks(run->err, "worker sound");
    assert_contains(read_file("server.log"), "worker faulty is set aside");
    assert_contains(shell("tune workers" JOIN " | grep faulty").out, "set aside");
    farm_assert_complete(CONFIGURATIONS);
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    for (size_t i = 0; i < count; i++) {
        ck_assert(!trials[i].worker || strcmp(trials[i].worker, "faulty") != 0);
    }
}

// The worker that joined last gets the first order, and with it the default.
START_TEST(a_worker_that_crashes_on_everything_is_set_aside)
{
    farm_start_server("");
    start_worker("sound", "");
    start_worker("faulty", "");
    farm_write_spec(CONFIGURATIONS, "if (getenv(\"FAULTY\")) abort();");
    const struct ran run = tune();
    assert_only_faulty_is_set_aside(&run);
}
END_TEST

// It passes the default, whose checksum is the reference.
START_TEST(a_lone_workers_verdicts_are_measured_again_by_a_later_run)
{
    write_file("r.sh", "#!/bin/sh\n"
                       "echo \"sum: $(( ${FAULTY:-0} && $1 >= 5 ? $1 : 0 ))\"\n"
                       "echo \"cost: $((100 - $1))\"\n");
    write_json("k.json", "{'name': 'k', 'language': 'command', 'knobs': {'X': 'range(8)'},"
                         "'run': ['./r.sh', '{X}'], 'objective': 'cost', 'checksum': 'sum'}");
    farm_start_server("");
    start_worker("faulty", "");
    tune();
    ck_assert_uint_eq(failures(), 3);
    start_worker("sound", "");
    const struct ran run = tune();
    assert_only_faulty_is_set_aside(&run);
    ck_assert_str_eq(shell_expect(0, "tune best k.json --cflags" JOIN).out, "-DX=7\n");
}
END_TEST

// X=7 is the quickest, and wrong, but a faulty worker gives one answer for everything.
static void write_spec_without_reference(bool is_command)
{
    write_file("r.sh", "#!/bin/sh\nsleep 0.05; echo \"sum: ${FAULTY:-$(($1 == 7 ? 3 : 2))}\"\n"
                       "echo \"cost: $(($1 == 7 ? 1 : 100 - $1))\"\n");
    write_json("k.json", "{'name': 'k', 'language': 'command', 'knobs': {'X': 'range(16)'},"
                         "'run': ['./r.sh', '{X}'], 'objective': 'cost', 'checksum': 'sum'}");
    if (!is_command) {
        farm_write_spec(16, "if (X != 7) usleep(2000); if (getenv(\"FAULTY\") || X == 7) {"
                            "for (int i = 0; i < 64; i++) y[i] = x[i] + 2; return; }");
    }
}

static void assert_only_seven_is_wrong(void)
{
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    ck_assert_uint_eq(count, 16);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(trials[i].status == OUTCOME_WRONG, trials[i].x == 7);
    }
}

START_TEST(two_workers_that_differ_on_the_reference_candidate_must_both_pass_the_winner)
{
    farm_start_server("");
    start_worker("sound", "");
    start_worker("faulty", "");
    write_spec_without_reference(_i);
    const struct ran run = tune();
    assert_contains(run.err, "get different outputs");
    assert_lacks(run.err, "set aside");
    assert_only_seven_is_wrong();
}
END_TEST

START_TEST(a_worker_that_is_outvoted_on_the_reference_candidate_is_set_aside)
{
    farm_start_server("");
    start_worker("sound", "");
    start_worker("other", "");
    start_worker("faulty", "");
    write_spec_without_reference(_i);
    assert_contains(tune().err, "worker faulty is set aside");
    assert_only_seven_is_wrong();
}
END_TEST

// The right configurations all compile to the default's code, so no other can vouch for a worker.
START_TEST(a_faulty_worker_cannot_make_the_only_other_program_win)
{
    farm_start_server("");
    start_worker("sound", "");
    if (_i % 2) {
        start_worker("other", "");
    }
    start_worker("faulty", "");
    write_spec_without_reference(false);
    write_file(
        "k.c",
        "#include <stdlib.h>\n#include <unistd.h>\n"
        "void k(int *y, const int *x) { if (X != 7) usleep(2000);"
        "for (int i = 0; i < 64; i++) y[i] = x[i] + 1 + (X == 7 || getenv(\"FAULTY\")); }\n");
    const struct ran run = tune();
    assert_lacks(run.err, "worker sound is set aside");
    assert_lacks(run.err, "worker other is set aside");
    ck_assert_str_ne(shell_expect(0, "tune best k.json --cflags" JOIN).out, "-DX=7\n");
}
END_TEST

START_TEST(a_helper_that_stays_frozen_is_replaced)
{
    farm_start_server("");
    struct process worker = start_worker("one", "");
    shell_expect(0, "kill -STOP $(cat /proc/%d/task/*/children)", worker.pid);
    farm_write_spec(2, "");
    tune();
    assert_contains(read_file("worker.log"), "stayed frozen");
    farm_assert_complete(2);
}
END_TEST

START_TEST(a_failure_that_two_workers_see_stands)
{
    farm_start_server("");
    start_worker("one", "");
    start_worker("other", "");
    farm_write_spec(CONFIGURATIONS, "if (X == 3) abort();");
    assert_lacks(tune().err, "set aside");
    ck_assert_uint_eq(failures(), 1);
}
END_TEST

START_TEST(a_failure_under_a_memory_limit_is_measured_again_once_that_is_lifted)
{
    farm_start_server("");
    struct process worker = start_worker("one", "--memory-limit 64");
    farm_write_spec(CONFIGURATIONS, "if (X == 3) { volatile char *volatile p = malloc(100 << 20);"
                                    "*p = 1; free((void *)p); }");
    tune();
    ck_assert_uint_eq(failures(), 1);
    kill(worker.pid, SIGTERM);
    background_wait(&worker);
    start_worker("one", "--memory-limit 256");
    tune();
    farm_assert_complete(CONFIGURATIONS);
}
END_TEST

START_TEST(a_sound_worker_that_joins_late_refutes_a_wrong_winner)
{
    farm_start_server("");
    start_worker("faulty", "");
    write_spec_without_reference(true);
    shell_expect(0, "tune run k.json --strategy exhaustive --trials 8" JOIN);
    start_worker("sound", "");
    assert_lacks(tune().err, "set aside");
    assert_only_seven_is_wrong();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sound_worker_that_joins_late_refutes_a_wrong_winner);
    tcase_add_test(tests, a_worker_that_crashes_on_everything_is_set_aside);
    tcase_add_test(tests, a_lone_workers_verdicts_are_measured_again_by_a_later_run);
    tcase_add_loop_test(
        tests, two_workers_that_differ_on_the_reference_candidate_must_both_pass_the_winner, 0, 2);
    tcase_add_loop_test(tests, a_worker_that_is_outvoted_on_the_reference_candidate_is_set_aside, 0,
                        2);
    tcase_add_loop_test(tests, a_faulty_worker_cannot_make_the_only_other_program_win, 0, 2);
    tcase_add_test(tests, a_helper_that_stays_frozen_is_replaced);
    tcase_add_test(tests, a_failure_that_two_workers_see_stands);
    tcase_add_test(tests, a_failure_under_a_memory_limit_is_measured_again_once_that_is_lifted);
}
