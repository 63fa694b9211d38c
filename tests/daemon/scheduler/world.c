#include "tests/daemon/scheduler/world.h"

#include <check.h>
#include <inttypes.h>

#include "tests/support/suite.h"

enum {
    TICK_MS = 250,
    LONGEST_MS = 4 * 3600 * 1000,
};

void world_fail(const struct world *world, const char *promise, const char *file, int line)
{
    ck_abort_msg("%s:%d: seed %" PRIu64 " at %" PRIu64 " ms broke: %s", file, line, world->seed,
                 world->now, promise);
    abort();
}

bool world_chance(struct world *world, double probability)
{
    return rng_unit(&world->rng) < probability;
}

// The agenda is kept latest first.
void world_plan(struct world *world, uint64_t delay_ms, struct happening happening)
{
    happening.at = world->now + delay_ms;
    size_t at = world->agenda_count;
    ARRAY_PUSH(world->agenda, world->agenda_count)->at = 0;
    for (; at > 0 && world->agenda[at - 1].at <= happening.at; at--) {
        world->agenda[at] = world->agenda[at - 1];
    }
    world->agenda[at] = happening;
}

// The first configuration, the default, is sound.
static struct nature draw_nature(struct world *world, const struct sim_task *task, size_t index)
{
    struct nature nature = {.time_ns = 1e6 * exp(3 * rng_unit(&world->rng)), .code = index};
    uint64_t fate = index ? rng_below(&world->rng, 40) : 40;
    if (fate < 3) {
        nature = task->natures[rng_below(&world->rng, index)];
    }
    nature.status = fate == 6 ? OUTCOME_CRASH : fate == 7 ? OUTCOME_WRONG : nature.status;
    nature.kills_worker |= fate == 8;
    nature.fails_audit |= fate >= 3 && index > 0 && world_chance(world, task->audit_failure_rate);
    return nature;
}

void world_create(struct world *world, uint64_t seed)
{
    *world = (struct world){.seed = seed, .rng = {seed}};
    struct rng *rng = &world->rng;
    world->mishap = 0.05 * rng_unit(rng);
    for (size_t i = 0; i < WORLD_JOBS; i++) {
        world->jobs[i].priority = (int64_t)rng_below(rng, 2);
        world->jobs[i].total_trials = world_chance(world, 0.25) ? 20 + rng_below(rng, 30) : 0;
        world->cancelled_at[i] = world_chance(world, 0.15) ? 1 + rng_below(rng, 30000) : 0;
    }
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        struct sim_task *task = &world->tasks[i];
        task->job = i % WORLD_JOBS;
        task->audit_failure_rate = world_chance(world, 0.5) ? rng_unit(rng) : 0;
        task->size = 1 + rng_below(rng, WORLD_CONFIGS);
        task->budget = world_chance(world, 0.5) ? 1 + rng_below(rng, WORLD_CONFIGS) : 0;
        for (size_t j = 0; j < task->size; j++) {
            task->natures[j] = draw_nature(world, task, j);
        }
    }
    world->worker_count = 1 + rng_below(rng, WORLD_WORKERS);
    for (size_t i = 0; i < world->worker_count; i++) {
        world->workers[i].pace = 1 + 0.3 * rng_unit(rng);
        world->workers[i].is_lane = world->seed % 4 == 0;
    }
}

static void tick(struct world *world, const struct happening *happening)
{
    server_model_tick(world);
    world_plan(world, TICK_MS, *happening);
}

static void strike(struct world *world, const struct happening *happening)
{
    size_t index = rng_below(&world->rng, world->worker_count);
    uint64_t kind = rng_below(&world->rng, 8);
    if (kind < 3) {
        worker_model_kill(world, index);
    } else if (kind < 5) {
        worker_model_freeze(world, index, rng_below(&world->rng, 3 * WORLD_LEASE_MS));
    } else if (kind < 7) {
        world->workers[index].cut_off_until =
            world->now + rng_below(&world->rng, 3 * WORLD_LEASE_MS);
    } else {
        server_model_stop(world);
        server_model_start(world);
    }
    world_plan(world, rng_below(&world->rng, 20000), *happening);
}

static bool all_ended(const struct world *world)
{
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        if (!world->tasks[i].end_committed) {
            return false;
        }
    }
    return true;
}

void world_run(struct world *world)
{
    for (size_t i = 0; i < world->worker_count; i++) {
        world_plan(world,
                   world->workers[i].joins_at + rng_below(&world->rng, world->calm ? 50 : 2000),
                   (struct happening){.handle = worker_model_start, .index = i});
    }
    server_model_start(world);
    world_plan(world, TICK_MS, (struct happening){.handle = tick});
    if (!world->calm) {
        world_plan(world, rng_below(&world->rng, 5000), (struct happening){.handle = strike});
    }
    while (!all_ended(world)) {
        const struct happening next = world->agenda[--world->agenda_count];
        world->now = next.at;
        world_expect(world, world->now < LONGEST_MS);
        if (!next.server || next.server == world->server) {
            next.handle(world, &next);
        }
    }
    world_expect(world, world->artifacts.count == 0);
    world_expect(world, scheduler_lease_count(world->scheduler) == 0);
    server_model_stop(world);
    free(world->agenda);
}

struct world *world_calm(uint64_t seed, size_t busy, size_t workers, size_t best)
{
    struct world *world = until_test_ends(xcalloc(1, sizeof *world));
    *world = (struct world){.seed = seed, .rng = {seed}, .calm = true, .worker_count = workers};
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        struct sim_task *task = &world->tasks[i];
        *task = (struct sim_task){.job = i % WORLD_JOBS, .size = i < busy ? WORLD_CONFIGS : 1};
        for (size_t j = 0; j < task->size; j++) {
            size_t rank = (j + WORLD_CONFIGS - best) % WORLD_CONFIGS;
            task->natures[j] = (struct nature){.time_ns = 1e6 + 1e4 * (double)rank, .code = j};
        }
    }
    for (size_t i = 0; i < workers; i++) {
        world->workers[i].pace = 1;
    }
    return world;
}
