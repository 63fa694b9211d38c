// Which trials the scheduler audits, and when, on a farm where nothing breaks.
#include "tests/daemon/scheduler/world.h"
#include "tests/support/suite.h"

// The quickest `count` configurations fail the audit, and the rest are far slower.
static void plant_wrong_family(struct sim_task *task, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        task->natures[i].time_ns /= 4;
        task->natures[i].fails_audit = true;
    }
}

START_TEST(a_short_run_audits_its_winner_alone)
{
    struct world *world = world_calm(_i, 1, 1, 35);
    world->tasks[0].budget = 20;
    world_run(world);
    ck_assert_uint_eq(stored_best(world->tasks[0].committed, true), 0);
    ck_assert_uint_eq(world->tasks[0].audits, 1);
}
END_TEST

START_TEST(what_lost_to_wrong_leaders_is_measured_again_and_may_win)
{
    struct world *world = world_calm(_i, 1, 1 + _i % 3, 35);
    struct sim_task *task = &world->tasks[0];
    plant_wrong_family(task, 1, 2 * SCHEDULER_LEADERS);
    world_run(world);
    ck_assert_uint_eq(stored_best(task->committed, true), 35);
    ck_assert_uint_eq(stored_best(task->committed, false), 35);
}
END_TEST

START_TEST(configurations_with_one_launch_fail_the_audit_together)
{
    struct world *world = world_calm(_i, 1, 1, 0);
    struct sim_task *task = &world->tasks[0];
    plant_wrong_family(task, 1, 1);
    task->natures[2] = task->natures[WORLD_CONFIGS - 1] = task->natures[1];
    world_run(world);
    ck_assert_int_eq(task->committed[2].status, OUTCOME_WRONG);
    ck_assert_int_eq(task->committed[WORLD_CONFIGS - 1].status, OUTCOME_WRONG);
    ck_assert_uint_eq(task->runs[2], 0);
}
END_TEST

START_TEST(a_cancelled_job_audits_its_best_and_holds_no_final)
{
    struct world *world = world_calm(_i, 1, 1, 3);
    const struct sim_task *task = &world->tasks[0];
    world->jobs[0].priority = 1;
    world->cancelled_at[0] = 4500;
    world_run(world);
    ck_assert_int_eq(task->ending, ENDING_CANCELLED);
    ck_assert_uint_eq(stored_best(task->committed, true), 3);
    ck_assert(!task->committed[3].confirmed);
}
END_TEST

START_TEST(a_cancelled_job_whose_leaders_all_fail_falls_back_on_the_default)
{
    struct world *world = world_calm(_i, 1, 1, 0);
    struct sim_task *task = &world->tasks[0];
    plant_wrong_family(task, 1, WORLD_CONFIGS - 1);
    world->jobs[0].priority = 1;
    world->cancelled_at[0] = 5000;
    world_run(world);
    ck_assert_uint_eq(stored_best(task->committed, true), 0);
    ck_assert_uint_lt(task->ended_at, 10000);
}
END_TEST

static void expect_ended(struct world *world, const struct happening *happening)
{
    world_expect(world, world->tasks[happening->index].ended);
}

// Its time starts when its worker comes, within 2 s.
static void limit_time(struct world *world, uint64_t time_ms, uint64_t overtime_ms)
{
    world->jobs[0] = (struct job_start){.priority = 1, .time_ms = time_ms};
    world_plan(world, 2000 + time_ms + overtime_ms, (struct happening){.handle = expect_ended});
}

START_TEST(a_time_limit_finds_a_wrong_best_while_others_can_still_be_measured)
{
    struct world *world = world_calm(_i, 1, 1, 2);
    struct sim_task *task = &world->tasks[0];
    plant_wrong_family(task, 1, 1);
    limit_time(world, 5000, 500);
    world_run(world);
    ck_assert_uint_eq(stored_best(task->committed, true), 2);
}
END_TEST

START_TEST(a_time_limit_holds_when_every_leader_fails)
{
    struct world *world = world_calm(_i, 1, 1, 0);
    struct sim_task *task = &world->tasks[0];
    plant_wrong_family(task, 1, WORLD_CONFIGS - 1);
    limit_time(world, 2000, 1500);
    world_run(world);
    ck_assert_uint_eq(stored_best(task->committed, true), 0);
}
END_TEST

static size_t trials_in_five_seconds(uint64_t seed, size_t other_shapes)
{
    struct world *world = world_calm(seed, 1, 1, 0);
    world->tasks[0].other_shapes = other_shapes;
    limit_time(world, 5000, 500);
    world_run(world);
    size_t trials = 0;
    for (size_t i = 0; i < WORLD_CONFIGS; i++) {
        trials += world->tasks[0].committed[i].present;
    }
    return trials;
}

START_TEST(a_time_limit_leaves_room_to_audit_each_shape_of_a_shared_winner)
{
    ck_assert_uint_lt(trials_in_five_seconds(_i, 30) + 5, trials_in_five_seconds(_i, 0));
}
END_TEST

static void preempt(struct world *world, const struct happening *happening)
{
    server_model_notify(world, &(struct event){.kind = EVENT_TASK_PREEMPT, .id = happening->index});
}

START_TEST(a_preempted_task_keeps_its_part_of_the_shared_budget_and_is_audited)
{
    struct world *world = world_calm(_i, WORLD_JOBS + 1, 2, 0);
    const struct sim_task *first = &world->tasks[0];
    const struct sim_task *second = &world->tasks[WORLD_JOBS];
    world->jobs[0] = (struct job_start){.priority = 1, .total_trials = 60};
    for (uint64_t at_ms = 2500; at_ms < 9000; at_ms += 1000) {
        world_plan(world, at_ms, (struct happening){.handle = preempt});
    }
    world_run(world);
    ck_assert_uint_gt(first->restarts, 0);
    ck_assert_uint_eq(stored_count(first->committed) + stored_count(second->committed), 60);
    ck_assert_uint_eq(stored_best(first->committed, true), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_short_run_audits_its_winner_alone, 0, 10);
    tcase_add_loop_test(tests, what_lost_to_wrong_leaders_is_measured_again_and_may_win, 0, 10);
    tcase_add_loop_test(tests, configurations_with_one_launch_fail_the_audit_together, 0, 10);
    tcase_add_loop_test(tests, a_cancelled_job_audits_its_best_and_holds_no_final, 0, 10);
    tcase_add_loop_test(tests, a_cancelled_job_whose_leaders_all_fail_falls_back_on_the_default, 0,
                        10);
    tcase_add_loop_test(tests, a_time_limit_finds_a_wrong_best_while_others_can_still_be_measured,
                        0, 10);
    tcase_add_loop_test(tests, a_time_limit_holds_when_every_leader_fails, 0, 10);
    tcase_add_loop_test(tests, a_time_limit_leaves_room_to_audit_each_shape_of_a_shared_winner, 0,
                        3);
    tcase_add_loop_test(tests, a_preempted_task_keeps_its_part_of_the_shared_budget_and_is_audited,
                        0, 10);
}
