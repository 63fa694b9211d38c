// TUNE_SIM_SEEDS=100000 runs more seeds than the usual few hundred.
#include "tests/daemon/scheduler/world.h"
#include "tests/support/suite.h"

enum {
    BATCH = 100
};

static uint64_t trials_possible(const struct sim_task *task)
{
    uint64_t valid = 0;
    for (size_t i = 0; i < task->size; i++) {
        valid += task->natures[i].built != BUILT_INVALID;
    }
    return task->budget && task->budget < valid ? task->budget : valid;
}

// The winner is audited, and nothing remains slow for having lost to a wrong one.
static void check_winner(const struct world *world, const struct sim_task *task)
{
    size_t winner = stored_best(task->committed, true);
    world_expect(world, winner < WORLD_CONFIGS);
    world_expect(world, !task->natures[winner].fails_audit);
    for (size_t i = 0; i < task->size; i++) {
        const struct stored_trial *trial = &task->committed[i];
        if (trial->status == OUTCOME_SLOW && trial->incumbent < WORLD_CONFIGS) {
            world_expect(world, task->committed[trial->incumbent].status == OUTCOME_OK);
        }
    }
}

static void check_job(const struct world *world, size_t job)
{
    uint64_t shared = world->jobs[job].total_trials;
    uint64_t possible = 0;
    uint64_t stored = 0;
    for (size_t i = job; i < WORLD_TASKS; i += WORLD_JOBS) {
        const struct sim_task *task = &world->tasks[i];
        if (task->ending == ENDING_CANCELLED) {
            world_expect(world, task->ended_at < world->cancelled_at[job] + 11000);
            continue;
        }
        check_winner(world, task);
        bool confirmed = false;
        for (size_t j = 0; j < task->size; j++) {
            confirmed = confirmed ||
                        (task->committed[j].confirmed && task->committed[j].status == OUTCOME_OK);
        }
        world_expect(world, task->ending == ENDING_DONE);
        world_expect(world, confirmed);
        possible += trials_possible(task);
        stored += stored_count(task->committed);
    }
    world_expect(world, world->cancelled[job] ||
                            stored == (shared && shared < possible ? shared : possible));
}

// The world checks each step: no result counts twice or exceeds a budget, no configuration is
// blamed for the farm's faults, and no order names an artifact that is not there.
START_TEST(every_job_ends_with_exactly_its_trials_whatever_fails)
{
    struct world *world = until_test_ends(xcalloc(1, sizeof *world));
    for (uint64_t seed = (uint64_t)_i * BATCH; seed < (uint64_t)(_i + 1) * BATCH; seed++) {
        world_create(world, seed);
        world_run(world);
        for (size_t job = 0; job < WORLD_JOBS; job++) {
            check_job(world, job);
        }
    }
}
END_TEST

START_TEST(equal_seeds_give_equal_histories)
{
    struct world *worlds = until_test_ends(xcalloc(2, sizeof *worlds));
    for (size_t i = 0; i < 2; i++) {
        world_create(&worlds[i], 7);
        world_run(&worlds[i]);
    }
    ck_assert_uint_eq(worlds[0].now, worlds[1].now);
    ck_assert_uint_eq(worlds[0].rng.state, worlds[1].rng.state);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("TUNE_SIM_SEEDS");
    int batches = (int)((seeds ? strtol(seeds, NULL, 10) : 500) / BATCH);
    tcase_add_loop_test(tests, every_job_ends_with_exactly_its_trials_whatever_fails, 0, batches);
    tcase_add_test(tests, equal_seeds_give_equal_histories);
}
