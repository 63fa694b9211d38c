// Faulty workers and flaky kernels. At each step the world checks that no sound worker is set
// aside, and that no failure which a configuration has not earned counts as confirmed.
#include "tests/daemon/scheduler/world.h"
#include "tests/support/suite.h"

enum {
    BEST = 35,
    SEEDS = 20,
};

static struct world *world_with(uint64_t seed, size_t workers, struct defect first)
{
    struct world *world = world_calm(seed, 1, workers, BEST);
    world->tasks[0].is_score = seed % 2;
    world->workers[0].defect = first;
    for (size_t i = 1; i < WORLD_TASKS; i++) {
        world->tasks[i] = (struct sim_task){.ended = true, .end_committed = true};
    }
    return world;
}

// The same jobs on the same store, with nothing left to fail but the first worker's defect.
static struct world *later_run(const struct world *earlier, size_t workers)
{
    struct world *world = world_calm(earlier->seed + 1, 0, workers, 0);
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        const struct sim_task *before = &earlier->tasks[i];
        struct sim_task *task = &world->tasks[i];
        *task = (struct sim_task){before->job, before->size, .is_score = before->is_score,
                                  .ended = !before->size, .end_committed = !before->size};
        memcpy(task->natures, before->natures, sizeof task->natures);
        memcpy(task->written, before->committed, sizeof task->written);
        memcpy(task->committed, before->committed, sizeof task->committed);
    }
    world->workers[0].defect = earlier->workers[0].defect;
    world->workers[0].defect.from_ms = 0;
    world->starts_late = true;
    return world;
}

static bool is_sound(const struct nature *nature)
{
    return nature->status == OUTCOME_OK && !nature->kills_worker && !nature->fails_audit &&
           nature->flakiness <= 0;
}

static void expect_right_results(const struct world *world)
{
    for (size_t i = 0; i < WORLD_TASKS && world->tasks[i].size; i++) {
        const struct sim_task *task = &world->tasks[i];
        size_t winner = stored_best(task->committed, true);
        world_expect(world, task->ending == ENDING_DONE && winner < WORLD_CONFIGS);
        for (size_t j = 0; j < task->size; j++) {
            const struct stored_trial *trial = &task->committed[j];
            if (is_sound(&task->natures[j])) {
                world_expect(world, trial->present && outcome_has_time(trial->status));
                world_expect(world, task->natures[winner].time_ns <= task->natures[j].time_ns);
            }
        }
    }
}

START_TEST(a_faulty_worker_is_set_aside_whenever_it_goes_bad)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct world *world = world_with(seed, 2 + seed % 3, (struct defect){_i, 1, seed * 100});
        world_run(world);
        expect_right_results(world);
        world_expect(world, world->workers[0].was_set_aside || _i == DEFECT_IN_AUDITS);
    }
}
END_TEST

START_TEST(a_worker_that_fails_now_and_then_blames_nothing)
{
    size_t named = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct world *world = world_with(seed, 2, (struct defect){_i, .rate = 0.3});
        world_run(world);
        expect_right_results(world);
        named += world->workers[0].was_set_aside;
    }
    ck_assert_uint_gt(named, SEEDS / 2);
}
END_TEST

START_TEST(two_faulty_workers_do_not_confirm_each_other)
{
    struct world *world = world_with(_i, 3, (struct defect){.rate = 1});
    world->workers[1].defect.rate = 1;
    world_run(world);
    expect_right_results(world);
}
END_TEST

START_TEST(what_a_lone_worker_failed_is_measured_again_when_another_comes)
{
    struct world *world = world_with(_i, 2, (struct defect){DEFECT_CRASH, 0.3, 1000});
    world->workers[1].joins_at = 4000;
    world_run(world);
    expect_right_results(world);
}
END_TEST

START_TEST(what_a_lone_worker_failed_is_measured_again_by_a_later_run)
{
    struct world *alone = world_with(_i, 1, (struct defect){DEFECT_WRONG, 0.4, 3000});
    world_run(alone);
    struct world *world = later_run(alone, 2);
    world_run(world);
    expect_right_results(world);
}
END_TEST

START_TEST(a_lone_worker_that_breaks_ends_the_task_and_may_be_mended)
{
    struct world *broken = world_with(_i, 1, (struct defect){DEFECT_CRASH, 1, 3000 + 100 * _i});
    world_run(broken);
    ck_assert_int_eq(broken->tasks[0].ending, ENDING_FAILED);
    struct world *mended = later_run(broken, 1);
    mended->workers[0].defect.rate = 0;
    world_run(mended);
    expect_right_results(mended);
}
END_TEST

START_TEST(a_flaky_kernel_sets_no_worker_aside)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct world *world = world_with(seed, 2 + seed % 2, (struct defect){0});
        for (size_t i = 1; i < WORLD_CONFIGS; i++) {
            world->tasks[0].natures[i].flakiness = i == BEST ? 0 : 0.1 * _i;
        }
        world_run(world);
        expect_right_results(world);
    }
}
END_TEST

START_TEST(a_failure_runs_once_on_a_lone_worker_and_twice_among_several)
{
    struct world *world = world_with(1, _i, (struct defect){0});
    struct sim_task *task = &world->tasks[0];
    task->natures[7].status = task->natures[20].status = OUTCOME_CRASH;
    world_run(world);
    ck_assert_uint_eq(task->runs[7], _i == 1 ? 1 : 2);
    ck_assert_uint_eq(task->calibration_runs, _i - 1);
    ck_assert_int_eq(task->committed[7].confirmed, _i > 1);
}
END_TEST

// The sound workers may all be away for a while, so it may take a later run to put things right.
START_TEST(a_faulty_worker_on_a_farm_where_everything_fails_leaves_no_lasting_blame)
{
    struct world *storm = until_test_ends(xcalloc(1, sizeof *storm));
    for (uint64_t seed = (uint64_t)_i * SEEDS; seed < (uint64_t)(_i + 1) * SEEDS; seed++) {
        world_create(storm, seed);
        for (size_t i = 0; i < WORLD_WORKERS; i++) {
            storm->workers[i].pace = 1;
        }
        storm->worker_count += storm->worker_count == 1;
        storm->workers[0].defect =
            (struct defect){seed % 2 ? DEFECT_WRONG : DEFECT_CRASH, seed % 3 ? 1 : 0.3,
                            rng_below(&storm->rng, 20000)};
        world_run(storm);
        struct world *calm = later_run(storm, storm->worker_count);
        world_run(calm);
        expect_right_results(calm);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("TUNE_SIM_SEEDS");
    tcase_add_loop_test(tests, a_faulty_worker_is_set_aside_whenever_it_goes_bad, 0,
                        DEFECT_KIND_COUNT);
    tcase_add_loop_test(tests, a_worker_that_fails_now_and_then_blames_nothing, DEFECT_WRONG,
                        DEFECT_CRASH + 1);
    tcase_add_loop_test(tests, two_faulty_workers_do_not_confirm_each_other, 0, SEEDS);
    tcase_add_loop_test(tests, what_a_lone_worker_failed_is_measured_again_when_another_comes, 0,
                        SEEDS);
    tcase_add_loop_test(tests, what_a_lone_worker_failed_is_measured_again_by_a_later_run, 0,
                        SEEDS);
    tcase_add_loop_test(tests, a_lone_worker_that_breaks_ends_the_task_and_may_be_mended, 0, SEEDS);
    tcase_add_loop_test(tests, a_flaky_kernel_sets_no_worker_aside, 1, 10);
    tcase_add_loop_test(tests, a_failure_runs_once_on_a_lone_worker_and_twice_among_several, 1, 4);
    tcase_add_loop_test(tests,
                        a_faulty_worker_on_a_farm_where_everything_fails_leaves_no_lasting_blame, 0,
                        (int)((seeds ? strtol(seeds, NULL, 10) : 200) / SEEDS));
}
