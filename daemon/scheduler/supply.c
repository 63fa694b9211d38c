// Keeps workers supplied: asks for proposals and starts builds, far enough ahead and no further,
// since a proposal made early is made knowing less.
#include <math.h>

#include "daemon/scheduler/state.h"
#include "search/share.h"

enum {
    BLIND_DEPTH = 32,  // Further candidates ahead, where results do not shape proposals.
    OPENING_DEPTH = 4, // So many proposals know next to nothing, whenever they are made.
};

static size_t count_ahead(const struct task *task)
{
    size_t ahead = task->asked;
    for (size_t i = 0; i < task->pipeline_count; i++) {
        ahead += task->pipeline[i]->state != CANDIDATE_LEASED;
    }
    return ahead;
}

static size_t count_ready(const struct task *task)
{
    size_t ready = 0;
    for (size_t i = 0; i < task->pipeline_count; i++) {
        ready += task->pipeline[i]->state == CANDIDATE_READY;
    }
    return ready;
}

// As many as the workers get through while one is built, with a margin, and one for each that
// idles.
static size_t wanted_ahead(const struct scheduler *sched, const struct task *task)
{
    const struct pool *pool = task->pool;
    size_t most = sched->limits.build_slots + pool->present - 1;
    if (!task->learns) {
        return most + BLIND_DEPTH;
    }
    if (task->run_ms <= 0) { // The reference and the default may run long. Compilers need not idle.
        return (size_t)fmax(fmin(count_ready(task) + most, OPENING_DEPTH), most);
    }
    double consumed = 1.5 * (double)pool->present * (task->build_ms + 5) / task->run_ms;
    return (size_t)fmin(ceil(consumed + 0.5) + (double)pool->idle_count, (double)most);
}

static double priority_of(const struct task *task)
{
    return share_priority(&(struct share){
        .weight = task->weight,
        .best_ns = task->leader_count ? task->leaders[0].scaled_ns : 0,
        .likely_gain = task->likely_gain,
        .trial_ms = task->build_ms + task->run_ms,
        .trials = task_trials(task),
        .pending = task->pipeline_count + task->asked,
    });
}

// Asks the job's neediest task on this kind of device. False if none should be asked now.
static bool ask_one(struct scheduler *sched, struct job *job, const struct pool *pool)
{
    struct task *chosen = NULL;
    double highest = -INFINITY;
    size_t ahead = 0;
    size_t open = 0;
    for (size_t i = 0; i < job->task_count; i++) {
        struct task *task = job->tasks[i];
        ahead += task->pool == pool ? count_ahead(task) : 0;
        if (task->pool != pool || task->stop_reason || task->exhausted || task->ask_later ||
            task_own_room(task) == 0) {
            continue;
        }
        open++;
        double priority = priority_of(task);
        if (!chosen || priority > highest) {
            chosen = task;
            highest = priority;
        }
    }
    size_t wanted = chosen && !chosen->asked ? wanted_ahead(sched, chosen) : 0;
    uint64_t room = wanted > ahead ? task_room(chosen) : 0;
    if (room == 0) {
        return false;
    }
    size_t share = (wanted - ahead + open - 1) / open;
    chosen->asked = share < room ? share : room;
    emit(sched, ACTION_ASK, chosen)->count = chosen->asked;
    return true;
}

static bool is_unbuilt(const struct candidate *candidate)
{
    return candidate && candidate->state == CANDIDATE_UNBUILT;
}

// Stored trials are built again only when they are needed: as stand-in, yardstick or finalist,
// or for an audit.
static struct candidate *next_to_build(const struct scheduler *sched, const struct task *task)
{
    bool closing = task_is_closing(task);
    size_t leaders = closing ? leaders_finalists(task) : task->pipeline_count && task->leader_count;
    leaders = closing && !leaders && pace_checks_owed(sched, task) ? 1 : leaders;
    struct candidate *audit = task->audits.current.candidate;
    if (is_unbuilt(task->stand_in) && (leaders || audit || task->pipeline_count)) {
        return task->stand_in;
    }
    if (is_unbuilt(audit)) {
        return audit;
    }
    for (size_t i = 0; i < leaders; i++) {
        if (is_unbuilt(task->leaders[i].candidate)) {
            return task->leaders[i].candidate;
        }
    }
    size_t most = wanted_ahead(sched, task) + task->pool->present;
    for (size_t i = 0; i < task->pipeline_count && i <= most; i++) {
        if (is_unbuilt(task->pipeline[i])) {
            return task->pipeline[i];
        }
    }
    return NULL;
}

static bool build_one(struct scheduler *sched)
{
    struct candidate *chosen = NULL;
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct job *job = sched->jobs[i];
        for (size_t j = 0; j < job->task_count; j++) {
            const struct task *task = job->tasks[j];
            bool able = task->pool->present > 0 && task->rest_until <= sched->now;
            struct candidate *next = able ? next_to_build(sched, task) : NULL;
            if (next &&
                (!chosen || (chosen->task->job == job ? next->id < chosen->id
                                                      : job_precedes(job, chosen->task->job)))) {
                chosen = next;
            }
        }
    }
    if (chosen) {
        chosen->state = CANDIDATE_BUILDING;
        sched->building++;
        struct action *action = emit(sched, ACTION_BUILD, chosen->task);
        action->candidates[0] = chosen->id;
        action->config = xstrdup(chosen->config);
        action->for_audit = chosen->for_audit;
        action->sanitized = chosen->for_audit && chosen->task->audits.sanitized;
    }
    return chosen != NULL;
}

void supply_candidates(struct scheduler *sched)
{
    for (size_t i = 0; i < sched->pool_count; i++) {
        for (size_t j = 0; sched->pools[i]->present > 0 && j < sched->job_count; j++) {
            while (!sched->jobs[j]->is_gathering &&
                   ask_one(sched, sched->jobs[j], sched->pools[i])) {
            }
        }
    }
    while (sched->building < sched->limits.build_slots && build_one(sched)) {
    }
}
