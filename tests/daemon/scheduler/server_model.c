// What surrounds the scheduler in the server: search, compiler and store. Checks each action.
#include <stdio.h>

#include "tests/daemon/scheduler/world.h"

enum {
    BUILT = 1 << 16,
    FOR_AUDIT = 1 << 17,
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

size_t stored_best(const struct stored_trial *trials, bool audited)
{
    size_t best = WORLD_CONFIGS;
    for (size_t i = 0; i < WORLD_CONFIGS; i++) {
        if (trials[i].present && trials[i].status == OUTCOME_OK &&
            (trials[i].audited || !audited) &&
            (best == WORLD_CONFIGS || trials[i].rank_cost < trials[best].rank_cost)) {
            best = i;
        }
    }
    return best;
}

static void propose(struct world *world, const struct happening *happening)
{
    struct sim_task *task = &world->tasks[happening->index];
    if (task->restarting || happening->session != task->restarts) {
        return;
    }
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
    if (task->converges_at && stored_count(task->written) >= task->converges_at) {
        proposals.converged = "it has converged";
    }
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
    const struct record_action *record = &action->record;
    size_t index = config_index(record->candidate.config);
    const struct nature *nature = &task->natures[index];
    enum outcome_status status = record->outcome.status;
    enum outcome_status truth = nature->built == BUILT_FAILED ? OUTCOME_BUILD_ERROR
                                : nature->kills_worker        ? OUTCOME_CRASH
                                                              : nature->status;
    world_expect(world, nature->built != BUILT_INVALID);
    struct stored_trial *trial = &task->written[index];
    if (blame_model_excuses(world, action)) {
        world_expect(world, !outcome_has_time(status));
    } else if (record->failed_audit) {
        world_expect(world, status == OUTCOME_WRONG && nature->fails_audit);
        world_expect(world, record->outcome.samples[0] >= nature->time_ns);
    } else {
        world_expect(world, status == truth || (status == OUTCOME_SLOW && truth == OUTCOME_OK));
        world_expect(world, !(trial->audited && trial->status == OUTCOME_WRONG &&
                              trial->confirmed && !trial->suspect));
    }
    *trial = (struct stored_trial){
        .present = true,
        .status = status,
        .time_ns = record->outcome.time_ns,
        .rank_cost = record->outcome.time_ns,
        .confirmed = record->confirmed,
        .audited = record->failed_audit ||
                   (trial->audited && trial->status == OUTCOME_OK && status == OUTCOME_OK),
        .incumbent = record->incumbent ? config_index(record->incumbent) : WORLD_CONFIGS,
        .worker = worker_model_index(record->worker),
    };
    if (record->outcome.metrics) {
        snprintf(trial->metrics, sizeof trial->metrics, "%s", record->outcome.metrics);
    }

    uint64_t counts[OUTCOME_STATUS_COUNT] = {0};
    for (size_t i = 0; i < task->size; i++) {
        counts[task->written[i].status] += task->written[i].present;
    }
    world_expect(world, memcmp(counts, record->progress.counts, sizeof counts) == 0);
    world_expect(world, !task->budget || stored_count(task->written) <= task->budget);
}

static void check_pass(struct world *world, struct sim_task *task, const struct action *action)
{
    size_t index = config_index(action->audited.config);
    world_expect(world, !task->natures[index].fails_audit);
    world_expect(world, task->written[index].present && task->written[index].status == OUTCOME_OK);
    task->written[index].audited = true;
}

static void settle(struct sim_task *task, const struct action *action)
{
    for (size_t i = 0; i < task->size; i++) {
        struct stored_trial *trial = &task->written[i];
        if (!trial->confirmed && trial->time_ns >= action->settle.from_cost &&
            trial->time_ns <= action->settle.winner_cost) {
            trial->rank_cost = nextafter(action->settle.winner_cost, INFINITY);
        }
    }
}

static void end_task(struct world *world, struct sim_task *task, const struct action *action)
{
    if (action->end.ending == ENDING_AGAIN) {
        task->restarting = true;
        task->restarts++;
        task->asking = false;
        return;
    }
    task->ended = true;
    task->ended_at = world->now;
    task->ending = action->end.ending;
}

static void send_order(struct world *world, const struct action *action)
{
    struct sim_order order = {action->order.lease,
                              action->order.kind,
                              action->task,
                              .count = action->order.count,
                              .incumbent_ns = action->order.incumbent_ns,
                              .confirm_start = action->order.confirm_start};
    for (size_t i = 0; i < action->order.count; i++) {
        const union map_value *artifact =
            map_find(&world->artifacts, &action->order.candidates[i], sizeof(uint64_t));
        world_expect(world, artifact && (artifact->number & BUILT));
        world_expect(world, (order.kind == ORDER_AUDIT) == !!(artifact->number & FOR_AUDIT));
        order.configs[i] = artifact->number % BUILT;
    }
    world->tasks[order.task].runs[order.configs[0]] += order.kind == ORDER_TRIAL;
    world->tasks[order.task].calibration_runs += order.kind == ORDER_CALIBRATION;
    world->tasks[order.task].audits += order.kind == ORDER_AUDIT;
    worker_model_send_order(world, action->order.worker, &order);
}

static void carry_out(struct world *world, const struct action *action)
{
    struct sim_task *task = &world->tasks[action->task];
    struct happening later = {.server = world->server, .index = action->task};
    world_expect(world, !task->ended);
    if (action->kind == ACTION_ASK) {
        world_expect(world, !task->asking && action->wanted > 0);
        task->asking = true;
        later.handle = propose;
        later.number = action->wanted;
        later.session = task->restarts;
        world_plan(world, rng_below(&world->rng, 10), later);
    } else if (action->kind == ACTION_BUILD) {
        later.handle = finish_build;
        later.number = action->build.candidate.id;
        later.order.configs[0] = config_index(action->build.candidate.config);
        map_put(&world->artifacts, &later.number, sizeof(uint64_t), NULL)->number =
            later.order.configs[0] | (action->build.for_audit ? FOR_AUDIT : 0);
        uint64_t extra_ms = task->natures[later.order.configs[0]].extra_build_ms;
        world_plan(world, 20 + rng_below(&world->rng, 200) + extra_ms, later);
    } else if (action->kind == ACTION_RELEASE) {
        map_remove(&world->artifacts, &action->candidate.id, sizeof(uint64_t));
    } else if (action->kind == ACTION_ORDER) {
        send_order(world, action);
    } else if (action->kind == ACTION_RECORD) {
        check_record(world, task, action);
    } else if (action->kind == ACTION_AUDITED && action->audited.passed) {
        check_pass(world, task, action);
    } else if (action->kind == ACTION_SETTLE) {
        settle(task, action);
    } else if (action->kind == ACTION_DISTRUST) {
        blame_model_distrust(world, action);
    } else if (action->kind == ACTION_NOTE) {
        task->notes++;
    } else if (action->kind == ACTION_TASK_END) {
        end_task(world, task, action);
    }
}

void server_model_notify(struct world *world, const struct event *event)
{
    scheduler_handle(world->scheduler, world->now, event);
    for (const struct action *action; (action = scheduler_next_action(world->scheduler));) {
        carry_out(world, action);
    }
}

// A task that is to start again, or that a restart finds cancelled, has no scheduler to end it.
static void take_up(struct world *world, size_t id)
{
    struct sim_task *task = &world->tasks[id];
    task->restarting = false;
    if (world->cancelled[task->job]) {
        end_task(world, task, &(struct action){.end.ending = ENDING_CANCELLED});
    } else {
        resume_task(world, id);
    }
}

void server_model_tick(struct world *world)
{
    for (size_t i = 0; i < WORLD_TASKS; i++) {
        struct sim_task *task = &world->tasks[i];
        memcpy(task->committed, task->written, sizeof task->committed);
        task->end_committed = task->ended;
        if (task->restarting) {
            take_up(world, i);
        }
    }
    for (size_t i = 0; i < WORLD_JOBS; i++) {
        if (world->cancelled_at[i] && world->now >= world->cancelled_at[i] &&
            !world->cancelled[i]) {
            world->cancelled[i] = true;
            server_model_notify(world, &(struct event){.kind = EVENT_JOB_CANCEL, .id = i});
        }
    }
    server_model_notify(world, &(struct event){.kind = EVENT_TICK});
}

void server_model_start(struct world *world)
{
    size_t slots = 1 + rng_below(&world->rng, 4);
    const struct scheduler_limits limits = {world->build_slots ? world->build_slots : slots,
                                            WORLD_LEASE_MS};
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
        world->tasks[i].restarting =
            world->starts_late && world->server == 1 && !world->tasks[i].ended;
        if (!world->tasks[i].ended && !world->tasks[i].restarting) {
            take_up(world, i);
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
