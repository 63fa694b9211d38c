// Takes events in, hands actions out, and answers questions about the state.
#include "daemon/scheduler/state.h"

enum {
    LONGEST_GAP_MS = 1000
};

struct scheduler *scheduler_new(const struct scheduler_limits *limits, uint64_t seed)
{
    struct scheduler *sched = xcalloc(1, sizeof *sched);
    sched->limits = *limits;
    sched->last_id = seed >> 12; // Ids stay exact in JSON.
    sched->rng = (struct rng){seed};
    return sched;
}

static void clear_actions(struct scheduler *sched)
{
    strings_clear(&sched->action_texts);
    sched->action_count = 0;
    sched->actions_taken = 0;
}

void scheduler_free(struct scheduler *sched)
{
    if (!sched) {
        return;
    }
    while (sched->job_count > 0) {
        on_job_end(sched, &(struct event){.id = sched->jobs[0]->id});
    }
    for (size_t i = 0; i < sched->pool_count; i++) {
        free(sched->pools[i]->device);
        free(sched->pools[i]->idle);
        free(sched->pools[i]);
    }
    clear_actions(sched);
    map_clear(&sched->workers_by_id, free);
    map_clear(&sched->tasks_by_id, NULL);
    map_clear(&sched->candidates_by_id, NULL);
    free(sched->touched);
    free(sched->actions);
    free(sched->workers);
    free(sched->pools);
    free(sched->jobs);
    free(sched);
}

struct action *emit(struct scheduler *sched, enum action_kind kind, struct task *task)
{
    task_touch(sched, task);
    struct action *action = ARRAY_PUSH(sched->actions, sched->action_count);
    action->kind = kind;
    action->task = task->id;
    return action;
}

char *action_text(struct scheduler *sched, const char *text)
{
    char *copy = xstrdup(text);
    if (copy) {
        strings_add_owned(&sched->action_texts, copy);
    }
    return copy;
}

struct pool *pool_of(struct scheduler *sched, const char *device)
{
    for (size_t i = 0; i < sched->pool_count; i++) {
        if (strcmp(sched->pools[i]->device, device) == 0) {
            return sched->pools[i];
        }
    }
    struct pool *pool = xcalloc(1, sizeof *pool);
    pool->device = xstrdup(device);
    *ARRAY_PUSH(sched->pools, sched->pool_count) = pool;
    return pool;
}

static void on_tick(struct scheduler *sched, const struct event *event)
{
    (void)event;
    workers_expire(sched);
    for (size_t i = 0; i < sched->job_count; i++) {
        job_touch_some(sched, sched->jobs[i]);
    }
}

static void on_pause_or_resume(struct scheduler *sched, const struct event *event)
{
    sched->paused = event->kind == EVENT_PAUSE;
    for (size_t i = 0; i < sched->job_count; i++) {
        if (sched->jobs[i]->is_cancelled) { // It does not wait for a server that is closing.
            job_touch(sched, sched->jobs[i]);
        }
    }
}

static void (*const handlers[EVENT_KIND_COUNT])(struct scheduler *, const struct event *) = {
    [EVENT_TICK] = on_tick,
    [EVENT_PAUSE] = on_pause_or_resume,
    [EVENT_RESUME] = on_pause_or_resume,
    [EVENT_JOB_START] = on_job_start,
    [EVENT_JOB_END] = on_job_end,
    [EVENT_JOB_CANCEL] = on_job_cancel,
    [EVENT_JOB_GATHER] = on_job_gather,
    [EVENT_TASK_START] = on_task_start,
    [EVENT_TASK_PREEMPT] = on_task_preempt,
    [EVENT_PROPOSED] = on_proposed,
    [EVENT_BUILT] = on_built,
    [EVENT_POLL] = on_poll,
    [EVENT_WITHDRAW] = on_departure,
    [EVENT_HANG_UP] = on_departure,
    [EVENT_LEAVE] = on_departure,
    [EVENT_HEARTBEAT] = on_heartbeat,
    [EVENT_REPORT] = on_report,
};

void scheduler_handle(struct scheduler *sched, uint64_t now_ms, const struct event *event)
{
    clear_actions(sched);
    uint64_t passed = now_ms - sched->outer_now;
    passed = passed < LONGEST_GAP_MS ? passed : LONGEST_GAP_MS;
    sched->outer_now = now_ms;
    sched->now += passed;
    jobs_spend(sched, passed);

    handlers[event->kind](sched, event);
    verdicts_reach(sched);
    if (!sched->paused) {
        dispatch_orders(sched);
        supply_candidates(sched);
    }
}

const struct action *scheduler_next_action(struct scheduler *sched)
{
    return sched->actions_taken < sched->action_count ? &sched->actions[sched->actions_taken++]
                                                      : NULL;
}

bool scheduler_view_worker(const struct scheduler *sched, uint64_t id, struct worker_view *out)
{
    const struct worker_state *worker = find_by_id(&sched->workers_by_id, id);
    if (!worker || !worker->present) {
        return false;
    }
    *out = (struct worker_view){
        .lease = worker->lease.id,
        .waiting = worker->waiting,
        .is_set_aside = worker->set_aside_until != 0,
        .unsteady = worker->unsteady_until > sched->now,
        .pace = worker->pace,
        .trials = worker->trials,
        .silent_ms = sched->now - worker->seen_at,
    };
    return true;
}

enum task_wait scheduler_task_wait(const struct scheduler *sched, uint64_t id)
{
    const struct task *task = find_by_id(&sched->tasks_by_id, id);
    if (task && task->pool->present == 0) {
        return TASK_WAITS_FOR_WORKER;
    }
    bool has_lease = false;
    bool waiting = false;
    bool measuring = false; // For another task.
    for (size_t i = 0; task && i < sched->worker_count; i++) {
        const struct worker_state *worker = sched->workers[i];
        if (worker->lease.task == task && !worker->waiting) {
            return TASK_NOT_WAITING;
        }
        has_lease |= worker->lease.task == task;
        waiting |= worker->pool == task->pool && worker->waiting;
        measuring |= worker->pool == task->pool && worker->lease.id && !worker->waiting;
    }
    if (!task || (measuring && !has_lease)) {
        return TASK_NOT_WAITING;
    }
    return waiting ? TASK_WAITS_FOR_DEVICE : TASK_WAITS_FOR_BUILD;
}

uint64_t scheduler_job_elapsed_ms(const struct scheduler *sched, uint64_t id)
{
    const struct job *job = job_find(sched, id);
    return job ? job->start.elapsed_ms : 0;
}

bool scheduler_device_wanted(const struct scheduler *sched, const char *device)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        for (size_t j = 0; j < sched->jobs[i]->group_count; j++) {
            const struct pool_tasks *group = sched->jobs[i]->groups[j];
            if (group->totals.wanting_device > 0 && strcmp(group->pool->device, device) == 0) {
                return true;
            }
        }
    }
    return false;
}

size_t scheduler_lease_count(const struct scheduler *sched)
{
    return sched->leases;
}
