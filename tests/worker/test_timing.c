#include "base/machine/cores.h"
#include "tests/worker/rig.h"

START_TEST(a_candidate_far_behind_is_stopped_during_its_first_run)
{
    struct rig *rig = rig_new_zoo();
    rig->order.incumbent_ns = 1e6;
    const struct outcome *outcome = rig_trial(rig, zoo_launch(rig, SPINS, 50000000));
    assert_status(outcome, OUTCOME_SLOW);
    ck_assert(outcome->time_ns > 1e6 && outcome->time_ns < 1e9);
    ck_assert_uint_le(zoo_take_runs(), 2);
    rig_free(rig);
}
END_TEST

START_TEST(a_finished_run_is_verified_however_slow)
{
    struct rig *rig = rig_new_zoo();
    rig->order.incumbent_ns = 1;
    assert_status(rig_trial(rig, zoo_launch(rig, BEHAVES, 0)), OUTCOME_SLOW);
    assert_status(rig_trial(rig, zoo_launch(rig, SPOILS_ONE, 0)), OUTCOME_WRONG);
    rig_free(rig);
}
END_TEST

START_TEST(no_cutoff_and_calibration_runs_ignore_the_incumbent)
{
    struct rig *rig = rig_new_zoo();
    rig->order.incumbent_ns = 1;
    rig->order.no_cutoff = true;
    const struct outcome *outcome = rig_trial(rig, zoo_launch(rig, SPINS, 15000));
    assert_status(outcome, OUTCOME_OK);
    ck_assert(outcome->time_ns >= 15e6 && outcome->sample_count >= 3);
    ck_assert(outcome->wall_ms >= 45);

    rig->order.no_cutoff = false;
    rig->order.kind = ORDER_CALIBRATION;
    assert_status(rig_trial(rig, zoo_launch(rig, SPINS, 15000)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(a_stall_past_the_cutoff_earns_a_second_run)
{
    struct rig *rig = rig_new_zoo();
    rig->order.incumbent_ns = 750e6;
    assert_status(rig_trial(rig, zoo_launch(rig, SLEEPS_ONCE, 50000000)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(a_slow_first_call_is_not_mistaken_for_a_slow_kernel)
{
    struct rig *rig = rig_new_zoo();
    rig->order.no_cutoff = true;
    assert_status(rig_trial(rig, zoo_launch(rig, STARTS_SLOWLY, 1200000)), OUTCOME_OK);
    rig->order.no_cutoff = false;
    rig->order.incumbent_ns = 20e6;
    assert_status(rig_trial(rig, zoo_launch(rig, STARTS_SLOWLY, 200000)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(very_short_kernels_are_timed_in_batches)
{
    struct rig *rig = rig_new();
    rig_add_arg(rig, "y", ELEMENT_INT32, ARG_OUT, 1);
    struct digest plain = rig_kernel("*(int *)args[0] = 1;", "");
    struct digest counting = rig_kernel("static int calls; *(int *)args[0] = ++calls < 50;", "");
    rig->order.workload.reference = rig_launch(rig, plain);
    rig->order.no_cutoff = true; // Otherwise one stalled call could be all that is timed.
    ck_assert(rig_trial(rig, rig_launch(rig, plain))->time_ns > 0);
    assert_status(rig_trial(rig, rig_launch(rig, counting)), OUTCOME_WRONG);
    rig_free(rig);
}
END_TEST

START_TEST(an_inout_buffer_is_restored_before_every_call)
{
    struct rig *rig = rig_new();
    rig_add_arg(rig, "y", ELEMENT_FLOAT, ARG_INOUT, 4);
    rig->order.workload.cold_cache = _i;
    struct digest kernel =
        rig_kernel("float *y = args[0]; if (y[1] > 2) __builtin_trap(); y[1] += 10;", "");
    rig->order.workload.reference = rig_launch(rig, kernel);
    const struct outcome *outcome = rig_trial(rig, rig_launch(rig, kernel));
    assert_status(outcome, OUTCOME_OK);
    ck_assert(outcome->time_ns > 0);
    rig->order.kind = ORDER_FINAL;
    assert_status(rig_trial(rig, rig_launch(rig, kernel)), OUTCOME_OK);
    rig_free(rig);
}
END_TEST

START_TEST(a_final_ranks_its_candidates_and_survives_those_that_fail)
{
    struct rig *rig = rig_new_zoo();
    rig->order.kind = ORDER_FINAL;
    const struct launch launches[] = {
        zoo_launch(rig, ABORTS, 0),
        zoo_launch(rig, SPINS, 30000),
        zoo_launch(rig, BEHAVES, 0),
        zoo_launch(rig, WRONG_LATER, 0),
        zoo_launch(rig, CLOSES_DESCRIPTORS, 0),
    };
    const struct report *report = rig_run(rig, launches, COUNT_OF(launches));
    ck_assert_uint_eq(report->outcome_count, COUNT_OF(launches));
    const struct outcome *outcomes = report->outcomes;
    assert_status(&outcomes[0], OUTCOME_CRASH);
    assert_status(&outcomes[1], OUTCOME_OK);
    assert_status(&outcomes[2], OUTCOME_OK);
    assert_status(&outcomes[3], OUTCOME_WRONG);
    assert_status(&outcomes[4], OUTCOME_OK);
    ck_assert(outcomes[2].time_ns < outcomes[1].time_ns);
    ck_assert(outcomes[1].sample_count < outcomes[2].sample_count);
    rig_free(rig);
}
END_TEST

START_TEST(each_openmp_thread_gets_a_core_of_its_own)
{
    setenv("OMP_NUM_THREADS", "7", true);
    struct rig *rig = rig_new();
    struct error err;
    struct cores *cores = cores_new(&err);
    assert_ok(cores, err);
    uint32_t threads = _i ? 2 : 1;
    cpu_set_t cpus = cores_timing_cpus(cores, threads);
    const int32_t expected[] = {(int32_t)threads, CPU_COUNT(&cpus) > 1};
    rig_add_arg(rig, "seen", ELEMENT_INT32, ARG_OUT, 2)->expected.file =
        rig_file(expected, sizeof expected);
    struct launch launch =
        rig_launch(rig, rig_kernel("int *seen = args[0], cpu[8], sched_getcpu(void), count = 0;\n"
                                   "#pragma omp parallel\n"
                                   "cpu[__sync_fetch_and_add(&count, 1)] = sched_getcpu();\n"
                                   "seen[0] = count; seen[1] = cpu[0] != cpu[count - 1];",
                                   "-fopenmp"));
    launch.threads = threads;
    rig->order.kind = _i == 2 ? ORDER_FINAL : ORDER_TRIAL;
    assert_status(rig_trial(rig, launch), OUTCOME_OK);
    cores_free(cores);
    rig_free(rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_candidate_far_behind_is_stopped_during_its_first_run);
    tcase_add_test(tests, a_finished_run_is_verified_however_slow);
    tcase_add_test(tests, no_cutoff_and_calibration_runs_ignore_the_incumbent);
    tcase_add_test(tests, a_stall_past_the_cutoff_earns_a_second_run);
    tcase_add_test(tests, a_slow_first_call_is_not_mistaken_for_a_slow_kernel);
    tcase_add_test(tests, very_short_kernels_are_timed_in_batches);
    tcase_add_loop_test(tests, an_inout_buffer_is_restored_before_every_call, 0, 2);
    tcase_add_test(tests, a_final_ranks_its_candidates_and_survives_those_that_fail);
    tcase_add_loop_test(tests, each_openmp_thread_gets_a_core_of_its_own, 0, 3);
}
