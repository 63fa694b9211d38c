// The scheduler's choices on a farm where nothing breaks.
#include "tests/daemon/scheduler/world.h"
#include "tests/support/suite.h"

static size_t winner_of(const struct sim_task *task)
{
    size_t winner = WORLD_CONFIGS;
    for (size_t i = 0; i < task->size; i++) {
        const struct stored_trial *trial = &task->committed[i];
        if (trial->confirmed && trial->status == OUTCOME_OK &&
            (winner == WORLD_CONFIGS || trial->time_ns < task->committed[winner].time_ns)) {
            winner = i;
        }
    }
    return winner;
}

START_TEST(a_slower_worker_does_not_decide_the_winner)
{
    struct world *world = world_calm(_i, 1, 2, _i);
    world->workers[1].pace = 1.2;
    world_run(world);
    ck_assert_uint_eq(winner_of(&world->tasks[0]), _i);
}
END_TEST

// Tasks 0 and 3 are shapes of one job.
START_TEST(a_gpu_stays_with_one_shape_while_that_has_work)
{
    unsigned changes[2];
    for (int is_lane = 0; is_lane < 2; is_lane++) {
        struct world *world = world_calm(1, 1, 1, 0);
        world->tasks[0].learns = true;
        world->tasks[3] = world->tasks[0];
        world->workers[0].is_lane = is_lane;
        world_run(world);
        ck_assert_uint_eq(stored_count(world->tasks[3].committed), WORLD_CONFIGS);
        changes[is_lane] = world->workers[0].task_changes;
    }
    ck_assert_uint_lt(3 * changes[1], 2 * changes[0]);
}
END_TEST

static void throttle(struct world *world, const struct happening *happening)
{
    world->workers[happening->index].pace = 1.5;
}

START_TEST(trials_on_a_worker_that_throttles_are_measured_again)
{
    struct world *world = world_calm(_i, 1, 1, 35);
    world_plan(world, 4500, (struct happening){.handle = throttle});
    world_run(world);
    ck_assert_uint_eq(winner_of(&world->tasks[0]), 35);
    ck_assert_uint_eq(stored_count(world->tasks[0].committed), WORLD_CONFIGS);
}
END_TEST

START_TEST(a_converged_search_does_not_wait_for_a_slow_build)
{
    struct world *world = world_calm(_i, 1, 1, 2);
    struct sim_task *task = &world->tasks[0];
    world->build_slots = 2;
    task->learns = true;
    task->converges_at = 12;
    task->natures[5].extra_build_ms = 50000;
    world_run(world);
    ck_assert_uint_eq(winner_of(task), 2);
    ck_assert(!task->committed[5].present);
    ck_assert_uint_lt(task->ended_at, 50000);
}
END_TEST

START_TEST(a_quick_kernel_that_was_timed_in_a_busy_spell_wins_the_final)
{
    struct world *world = world_calm((uint64_t)_i, 1, 1, 0);
    struct sim_task *task = &world->tasks[0];
    task->size = SCHEDULER_LEADERS;
    task->is_quick = true;
    task->natures[0].busy_slowdown = 0.25;
    world_run(world);
    ck_assert_uint_eq(stored_best(task->committed, false), 0);
}
END_TEST

START_TEST(a_disturbed_final_is_held_again)
{
    struct world *world = world_calm(_i, 1, 1, 35);
    world->tasks[0].disturbed_finals = 1;
    world_run(world);
    ck_assert_uint_eq(winner_of(&world->tasks[0]), 35);
    ck_assert_double_lt(world->tasks[0].committed[35].time_ns, 1.1e6);
}
END_TEST

START_TEST(a_machine_that_stays_busy_gets_a_warning_and_a_winner)
{
    struct world *world = world_calm(_i, 1, 1, 35);
    world->tasks[0].disturbed_finals = 100;
    world_run(world);
    ck_assert_uint_eq(winner_of(&world->tasks[0]), 35);
    ck_assert_uint_eq(world->tasks[0].notes, 1);
}
END_TEST

START_TEST(equal_jobs_share_a_worker_evenly)
{
    struct world *world = world_calm(_i, 2, 1, 0);
    world_run(world);
    ck_assert_double_eq_tol(world->tasks[0].ended_at, world->tasks[1].ended_at, 0.2 * world->now);
}
END_TEST

START_TEST(a_job_of_higher_priority_goes_first)
{
    struct world *world = world_calm(_i, 2, 1, 0);
    world->jobs[0].priority = 1;
    world_run(world);
    ck_assert_double_lt(world->tasks[0].ended_at, 0.7 * world->tasks[1].ended_at);
}
END_TEST

START_TEST(equal_launches_are_measured_once_and_each_recorded)
{
    struct world *world = world_calm(_i, 1, 3, 0);
    struct sim_task *task = &world->tasks[0];
    for (size_t i = 4; i < task->size; i++) {
        task->natures[i] = task->natures[i % 4];
    }
    world_run(world);
    unsigned runs = 0;
    for (size_t i = 0; i < task->size; i++) {
        runs += task->runs[i];
    }
    ck_assert_uint_eq(runs, 4);
    ck_assert_uint_eq(stored_count(task->committed), WORLD_CONFIGS);
}
END_TEST

START_TEST(a_time_budget_ends_the_search_and_leaves_time_for_a_final)
{
    struct world *world = world_calm(_i, 1, 1, 0);
    world->jobs[0].time_ms = 3000;
    world_run(world);
    ck_assert_uint_le(stored_count(world->tasks[0].committed), 3000 / 150);
    ck_assert_uint_eq(winner_of(&world->tasks[0]), 0);
    ck_assert_uint_eq(stored_best(world->tasks[0].committed, true), 0);
}
END_TEST

START_TEST(a_configuration_that_keeps_killing_workers_is_quarantined)
{
    struct world *world = world_calm(_i, 1, 2, 0);
    struct sim_task *task = &world->tasks[0];
    task->natures[7].kills_worker = true;
    world_run(world);
    ck_assert_int_eq(task->committed[7].status, OUTCOME_CRASH);
    ck_assert_uint_ge(task->runs[7], 3);
    ck_assert_uint_eq(stored_count(task->committed), WORLD_CONFIGS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_gpu_stays_with_one_shape_while_that_has_work);
    tcase_add_loop_test(tests, a_slower_worker_does_not_decide_the_winner, 0, WORLD_CONFIGS);
    tcase_add_loop_test(tests, trials_on_a_worker_that_throttles_are_measured_again, 0, 10);
    tcase_add_loop_test(tests, a_converged_search_does_not_wait_for_a_slow_build, 0, 10);
    tcase_add_loop_test(tests, a_quick_kernel_that_was_timed_in_a_busy_spell_wins_the_final, 0, 5);
    tcase_add_loop_test(tests, a_disturbed_final_is_held_again, 0, 10);
    tcase_add_loop_test(tests, a_machine_that_stays_busy_gets_a_warning_and_a_winner, 0, 10);
    tcase_add_loop_test(tests, equal_jobs_share_a_worker_evenly, 0, 10);
    tcase_add_loop_test(tests, a_job_of_higher_priority_goes_first, 0, 10);
    tcase_add_loop_test(tests, equal_launches_are_measured_once_and_each_recorded, 0, 10);
    tcase_add_loop_test(tests, a_time_budget_ends_the_search_and_leaves_time_for_a_final, 0, 10);
    tcase_add_loop_test(tests, a_configuration_that_keeps_killing_workers_is_quarantined, 0, 10);
}
