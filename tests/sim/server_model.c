// What surrounds the scheduler in the server: search, compiler and store. Checks each action.
#include <stdio.h>

#include "tests/sim/world.h"

enum {
    BUILT = 1 << 16
};

static size_t config_index(const char *config)
{
    return strtoul(config, NULL, 10);
}

uint64_t stored_count(const struct stored_trial *trials)
{
    uint64_t count = 0;
    for (size_t i = 0; i < WORLD_CONFIGS; i++) {
        count += trials[i].present;
    }
    return count;
}

static void propose(struct world *world, const struct happening *happening)
{
    struct sim_task *task = &world->tasks[happening->index];
    struct proposed items[WORLD_CONFIGS];
    char names[WORLD_CONFIGS][8];
    struct proposals proposals = {items, .likely_gain = 0.1};
    for (size_t i = 0; i < task->size && proposals.count < happening->number; i++) {
        if (!task->seen[i]) {
            task->seen[i] = true;
            snprintf(names[i], sizeof names[i], "%d", (int)i);
            items[proposals.count++] = (struct proposed){.config = names[i]};
        }
    }
    proposals.exhausted = proposals.count < happening->number;
    task->asking = false;
    server_model_notify(world,
                        &(struct event){EVENT_PROPOSED, happening->index, .proposals = &proposals});
}

static void finish_build(struct world *world, const struct happening *happening)
{
    const struct nature *nature =
        &world->tasks[happening->index].natures[happening->order.configs[0]];
    struct built built = {world_chance(world, 0.01) ? BUILT_FAULT : nature->built,
                          .launch = {{(unsigned char)(1 + nature->code)}}, .message = "no",
                          .took_ms = 80};
    union map_value *artifact = map_find(&world->artifacts, &happening->number, sizeof(uint64_t));
    if (artifact && built.kind == BUILT_READY) {
        artifact->number |= BUILT;
    }
    server_model_notify(world, &(struct event){EVENT_BUILT, happening->number, .built = &built});
}

static void check_record(struct world *world, struct sim_task *task, const struct action *action)
{
    size_t index = config_index(action->config);
    const struct nature *nature = &task->natures[index];
    enum outcome_status status = action->outcome.status;
    enum outcome_status truth = nature->built == BUILT_FAILED ? OUTCOME_BUILD_ERROR
                                : nature->kills_worker        ? OUTCOME_CRASH
                                                              : nature->status;
    world_expect(world, nature->built != BUILT_INVALID);
    world_expect(world, status == truth || (status == OUTCOME_SLOW && truth == OUTCOME_OK));
    task->written[index] =
        (struct stored_trial){true, status, action->outcome.time_ns, action->confirmed};

    uint64_t counts[OUTCOME_STATUS_COUNT] = {0};
    for (size_t i = 0; i < task->size; i++) {
        counts[task->written[i].status] += task->written[i].present;
    }
    world_expect(world, memcmp(counts, action->progress.counts, sizeof counts) == 0);
    world_expect(world, !task->budget || stored_count(task->written) <= task->budget);
}

static void send_order(struct world *world, const struct action *action)
{
    struct sim_order order = {
        action->lease,          action->order_kind,           action->task,
        .count = action->count, .rival_ns = action->rival_ns, .roll_call = action->roll_call};
    for (size_t i = 0; i < action->count; i++) {
        const union map_value *artifact =
            map_find(&world->artifacts, &action->candidates[i], sizeof(uint64_t));
        world_expect(world, artifact && (artifact->number & BUILT));
        order.configs[i] = artifact->number - BUILT;
    }
    world->tasks[order.task].runs[order.configs[0]] += order.kind == ORDER_TRIAL;
    worker_model_send_order(world, action->worker, &order);
}

static void carry_out(struct world *world, const struct action *action)
{
    struct sim_task *task = &world->tasks[action->task];
    struct happening later = {.server = world->server, .index = action->task};
    world_expect(world, !task->ended);
    if (action->kind == ACTION_ASK) {
        world_expect(world, !task->asking && action->count > 0);
        task->asking = true;
        later.handle = propose;
        later.number = action->count;
        world_plan(world, rng_below(&world->rng, 10), later);
    } else if (action->kind == ACTION_BUILD) {
        later.handle = finish_build;
        later.number = action->candidates[0];
        later.order.configs[0] = config_index(action->config);
        map_put(&world->artifacts, &later.number, sizeof(uint64_t), NULL)->number =
            later.order.configs[0];
        world_plan(world, 20 + rng_below(&world->rng, 200), later);
    } else if (action->kind == ACTION_RELEASE) {
        map_remove(&world->artifacts, &action->candidates[0], sizeof(uint64_t));
    } else if (action->kind == ACTION_ORDER) {
        send_order(world, action);
    } else if (action->kind == ACTION_RECORD) {
        check_record(world, task, action);
    } else if (action->kind == ACTION_NOTE) {
        task->notes++;
    } else if (action->kind == ACTION_TASK_END) {
        task->ended = true;
        task->ended_at = world->now;
        task->ending = action->ending;
    }
}

void server_model_notify(struct world *world, const struct event *event)
{
    scheduler_handle(world->scheduler, world->now, event);
    for (const struct action *action; (action = scheduler_next_action(world->scheduler));) {
        carry_out(world, action);
    }
}

void server_model_tick(struct world *world)
{
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        struct sim_task *task = &world->tasks[i];
        memcpy(task->committed, task->written, sizeof task->committed);
        task->end_committed = task->ended;
    }
    server_model_notify(world, &(struct event){.kind = EVENT_TICK});
}

static int by_time(const void *left, const void *right)
{
    double a = ((const struct known_trial *)left)->time_ns;
    double b = ((const struct known_trial *)right)->time_ns;
    return (a > b) - (a < b);
}

static void resume_task(struct world *world, size_t id)
{
    struct sim_task *task = &world->tasks[id];
    struct known_trial leaders[WORLD_CONFIGS];
    char names[WORLD_CONFIGS][8];
    struct task_start start = {
        .job = task->job,
        .device = "board",
        .weight = 1,
        .trials = task->budget,
        .learns = id % 2,
        .queue = {&(struct known_trial){.config = "0"}, !task->committed[0].present},
        .leaders.items = leaders,
    };
    for (size_t i = 0; i < task->size; i++) {
        const struct stored_trial *trial = &task->committed[i];
        task->seen[i] = trial->present || i == 0;
        start.counts[trial->status] += trial->present;
        snprintf(names[i], sizeof names[i], "%d", (int)i);
        if (trial->present && trial->status == OUTCOME_OK) {
            leaders[start.leaders.count++] = (struct known_trial){
                names[i], true, OUTCOME_OK, trial->time_ns, .confirmed = trial->confirmed};
        }
    }
    qsort(leaders, start.leaders.count, sizeof *leaders, by_time);
    server_model_notify(world, &(struct event){EVENT_TASK_START, id, .task = &start});
}

void server_model_start(struct world *world)
{
    const struct scheduler_limits limits = {1 + rng_below(&world->rng, 4), WORLD_LEASE_MS};
    world->server++;
    world->scheduler = scheduler_new(&limits, rng_next(&world->rng));
    for (size_t i = 0; i < WORLD_JOBS; i++) {
        struct job_start start = world->jobs[i];
        for (size_t j = i; j < WORLD_TASKS; j += WORLD_JOBS) {
            start.ended_trials +=
                world->tasks[j].ended ? stored_count(world->tasks[j].committed) : 0;
        }
        server_model_notify(world, &(struct event){EVENT_JOB_START, i, .job = &start});
    }
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        if (!world->tasks[i].ended) {
            resume_task(world, i);
        }
    }
}

void server_model_stop(struct world *world)
{
    scheduler_free(world->scheduler);
    map_clear(&world->artifacts, NULL);
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        struct sim_task *task = &world->tasks[i];
        memcpy(task->written, task->committed, sizeof task->written);
        task->ended = task->end_committed;
        task->asking = false;
    }
    for (size_t i = 0; i < world->worker_count; i++) {
        world->workers[i].parked = 0;
    }
}
