#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/machine/cores.h"
#include "tests/support/shell.h"
#include "tests/worker/rig.h"

static const struct misdeed {
    enum habit habit;
    int amount;
    enum outcome_status status;
    const char *message;
} misdeeds[] = {
    {SPOILS_ONE, 0, OUTCOME_WRONG, "'c' is wrong in 1 of 1000 elements; worst at index 7: got 42"},
    {GIVES_NAN, 0, OUTCOME_WRONG, "index 7: got nan"},
    {SKIPS_LAST, 1, OUTCOME_WRONG, "1 were left unwritten"},
    {WRONG_LATER, 0, OUTCOME_WRONG, "index 7"},
    {WRITES_PAST_END, 0, OUTCOME_WRONG, "out of bounds of 'c', at index 1000 of 1000"},
    {WRITES_PAST_END, 20000, OUTCOME_CRASH, "out of bounds of 'c', at index 21000"},
    {WRITES_BEFORE_START, 0, OUTCOME_CRASH, "out of bounds of 'c', at index -1"},
    {WRITES_PAST_SCRATCH, ZOO_SCRATCH_ELEMENTS, OUTCOME_WRONG, "of 'work', at index 10 of 10"},
    {WRITES_PAST_SCRATCH, -1, OUTCOME_WRONG, "of 'work', at index -1"},
    {WRITES_INPUT, 0, OUTCOME_CRASH, "wrote to its input 'a', at index 3"},
    {USES_NULL, 0, OUTCOME_CRASH, "null pointer"},
    {ABORTS, 0, OUTCOME_CRASH, "(SIGABRT)\nIt printed:\ngiving up"},
    {EXITS, 0, OUTCOME_CRASH, "exited with status 0"},
    {OVERFLOWS_STACK, 0, OUTCOME_CRASH, "overflowed its stack"},
#ifndef __SANITIZE_ADDRESS__ // Its malloc() keeps to no limit.
    {HOARDS_MEMORY, 0, OUTCOME_CRASH, "memory limit"},
#endif
    {HANGS, 0, OUTCOME_TIMEOUT, "still running after 1.5"},
    {PRINTS_FOR_EVER, 0, OUTCOME_TIMEOUT, "chatter\nchatter"},
    {LEAVES_PROCESSES, 0, OUTCOME_CRASH, "SIGABRT"},
    {CLOSES_DESCRIPTORS, 0, OUTCOME_OK, NULL},
    {LEAVES_A_THREAD, 0, OUTCOME_OK, NULL},
    {UNMASKS_FLOAT_TRAPS, 0, OUTCOME_OK, NULL},
};

START_TEST(a_misdeed_is_recorded_as_what_it_is_and_harms_no_later_trial)
{
    const struct misdeed *misdeed = &misdeeds[_i];
    struct rig *rig = rig_new_zoo();
    assert_status(rig_trial(rig, zoo_launch(rig, BEHAVES, 0)), OUTCOME_OK);

    rig->order.workload.timeout_s = misdeed->status == OUTCOME_TIMEOUT ? 1.5 : 60;
    const struct outcome *outcome =
        rig_trial(rig, zoo_launch(rig, misdeed->habit, misdeed->amount));
    assert_status(outcome, misdeed->status);
    if (misdeed->message) {
        assert_contains(outcome->message, misdeed->message);
        ck_assert(outcome->time_ns == 0 && strlen(outcome->message) < 1500);
    }

    rig->order.workload.timeout_s = 60;
    assert_status(rig_trial(rig, zoo_launch(rig, SPINS, 2000)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(a_library_that_cannot_be_loaded_is_a_build_error)
{
    struct rig *rig = rig_new_zoo();
    struct launch launch = zoo_launch(rig, BEHAVES, 0);
    launch.artifact = rig_kernel("void missing(void); missing();", "");
    const struct outcome *outcome = rig_trial(rig, launch);
    assert_status(outcome, OUTCOME_BUILD_ERROR);
    assert_contains(outcome->message, "undefined symbol: missing");
    assert_lacks(outcome->message, "/proc");
    rig_free(rig);
}
END_TEST

START_TEST(scratch_above_the_memory_limit_is_the_candidates_failure)
{
    struct rig *rig = rig_new_zoo();
    struct launch launch = zoo_launch(rig, BEHAVES, 0);
    launch.values[ZOO_WORK].integer = INT64_C(1) << 40;
    const struct outcome *outcome = rig_trial(rig, launch);
    assert_status(outcome, OUTCOME_CRASH);
    assert_contains(outcome->message, "scratch 'work'");
    rig_free(rig);
}
END_TEST

START_TEST(faults_of_the_surroundings_are_not_blamed_on_the_candidate)
{
    struct rig *rig = rig_new_zoo();
    assert_contains(rig_refusal(rig, zoo_launch(rig, IS_KILLED, 0), REPORT_FAULT), "from outside");

    struct launch unfetchable = zoo_launch(rig, BEHAVES, 0);
    unfetchable.artifact.bytes[0]++;
    assert_contains(rig_refusal(rig, unfetchable, REPORT_FAULT), "fetch a file");

    rig_change_workload(rig);
    rig->order.workload.args[ZOO_A].count = UINT64_C(1) << 50;
    assert_contains(rig_refusal(rig, zoo_launch(rig, BEHAVES, 0), REPORT_FAULT), "MB of memory");

    rig->order.workload.args[ZOO_A].count = ZOO_ELEMENTS;
    ck_assert(measurer_alive(rig->measurer));
    assert_contains(rig_refusal(rig, zoo_launch(rig, KILLS_HELPER, 0), REPORT_FAULT), "helper");
    ck_assert(!measurer_alive(rig->measurer));
    rig_refusal(rig, zoo_launch(rig, BEHAVES, 0), REPORT_FAULT);
    rig_free(rig);
}
END_TEST

START_TEST(an_abandoned_order_ends_and_the_next_is_sound)
{
    struct rig *rig = rig_new_zoo();
    rig->order.workload.timeout_s = 1000;
    rig->is_impatient = true;
    assert_contains(rig_refusal(rig, zoo_launch(rig, HANGS, 0), REPORT_FAULT), "abandoned");
    rig->is_impatient = false;
    assert_status(rig_trial(rig, zoo_launch(rig, BEHAVES, 0)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(waiting_for_the_cores_is_reported_and_is_no_timeout)
{
    struct rig *rig = rig_new_zoo();
    struct error err;
    struct cores *cores = cores_new(&err);
    struct cores_claim claim;
    assert_ok(cores && cores_claim_timing(cores, 1, false, &claim, &err), err);
    rig->order.workload.timeout_s = 0.1;
    rig->most_waits = 3;
    assert_contains(rig_refusal(rig, zoo_launch(rig, SPINS, 0), REPORT_FAULT), "abandoned");
    ck_assert_uint_eq(rig->waits, 3);
    ck_assert_uint_eq(zoo_take_runs(), 0);

    cores_release(&claim);
    rig->order.workload.timeout_s = 60;
    assert_status(rig_trial(rig, zoo_launch(rig, BEHAVES, 0)), OUTCOME_OK);
    cores_free(cores);
    rig_free(rig);
}
END_TEST

START_TEST(nothing_that_a_candidate_forked_outlives_a_killed_worker)
{
    ck_assert(mkfifo("alive", 0600) == 0);
    pid_t worker = fork();
    if (worker == 0) {
        struct rig *rig = rig_new_zoo();
        rig->order.workload.timeout_s = 1000;
        rig_trial(rig, zoo_launch(rig, FORKS_AND_HANGS, _i));
        _exit(1);
    }
    int alive = open("alive", O_RDONLY);
    char byte;
    ck_assert(read(alive, &byte, 1) == 1 && read(alive, &byte, 1) == 1);
    kill(worker, SIGKILL);
    waitpid(worker, NULL, 0);
    ck_assert_int_eq(read(alive, &byte, 1), 0);
}
END_TEST

START_TEST(candidates_see_no_secrets_in_their_environment)
{
    setenv("CI_JOB_TOKEN", "hush-hush", true);
    setenv("KERNEL_SETTING", "plain-to-see", true);
    struct rig *rig = rig_new_zoo();
    assert_status(rig_trial(rig, zoo_launch(rig, DUMPS_ENVIRONMENT, 0)), OUTCOME_OK);
    shell_expect(0, "grep -q plain-to-see environment");
    shell_expect(1, "grep -q hush-hush environment");
    rig_free(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_misdeed_is_recorded_as_what_it_is_and_harms_no_later_trial, 0,
                        COUNT_OF(misdeeds));
    tcase_add_test(tests, a_library_that_cannot_be_loaded_is_a_build_error);
    tcase_add_test(tests, scratch_above_the_memory_limit_is_the_candidates_failure);
    tcase_add_test(tests, faults_of_the_surroundings_are_not_blamed_on_the_candidate);
    tcase_add_test(tests, an_abandoned_order_ends_and_the_next_is_sound);
    tcase_add_test(tests, waiting_for_the_cores_is_reported_and_is_no_timeout);
    tcase_add_loop_test(tests, nothing_that_a_candidate_forked_outlives_a_killed_worker, 0, 2);
    tcase_add_test(tests, candidates_see_no_secrets_in_their_environment);
}
