// Keeps workers supplied: asks for proposals and starts builds, far enough ahead and no further,
// since a proposal made early is made knowing less.
#include <math.h>

#include "daemon/scheduler/state.h"
#include "search/share.h"

enum {
    BLIND_DEPTH = 32,  // Further candidates ahead, where results do not shape proposals.
    OPENING_DEPTH = 4, // So many proposals know next to nothing, whenever they are made.
    LANE_RUN = 8,
};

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
    size_t most = sched->limits.build_slots + pool->present - (pool->present > 0);
    if (!task->learns) {
        return most + BLIND_DEPTH;
    }
    if (task->run_ms <= 0) { // The reference and the default may run long. Compilers need not idle.
        return (size_t)fmax(fmin(count_ready(task) + most, OPENING_DEPTH), most);
    }
    double consumed = 1.5 * (double)pool->present * (task->build_ms + 5) / task->run_ms;
    return (size_t)fmin(ceil(consumed + 0.5) + (double)pool->idle_count, (double)most);
}

double task_priority(const struct task *task)
{
    return share_priority(&(struct share){
        .weight = task->weight,
        .best_cost = task->leader_count ? task->leaders[0].scaled_cost : 0,
        .likely_gain = task->likely_gain,
        .trial_ms = task->build_ms + task->run_ms,
        .trials = task_trials(task),
        .pending = task->pipeline_count + task->asked,
    });
}

bool task_takes_proposals(const struct task *task)
{
    return !task->stop_reason && !task->exhausted && !task->ask_later && task_own_room(task) > 0;
}

// The neediest. But a change of shape may cost a GPU an upload, so there a task gets several
// proposals in a row, unless the neediest has no result yet or trials are rationed among them.
static struct task *next_to_ask(const struct scheduler *sched, const struct pool_tasks *group)
{
    struct task *neediest = heap_first(&group->queues[NEED_PROPOSALS], NULL, NULL);
    bool may_stay = neediest && group->pool->has_lanes && group->asked_in_a_row < LANE_RUN &&
                    neediest->leader_count > 0 && !neediest->job->start.total_trials;
    struct task *last = may_stay ? find_by_id(&sched->tasks_by_id, group->last_asked) : NULL;
    return last && last->group == group && task_takes_proposals(last) ? last : neediest;
}

// False if no task of the group should be asked now.
static bool ask_one(struct scheduler *sched, struct pool_tasks *group)
{
    const struct heap *open = &group->queues[NEED_PROPOSALS];
    struct task *chosen = next_to_ask(sched, group);
    size_t wanted = chosen && !chosen->asked ? wanted_ahead(sched, chosen) : 0;
    uint64_t room = wanted > group->totals.ahead ? task_room(chosen) : 0;
    if (room == 0) {
        return false;
    }
    size_t share = (wanted - group->totals.ahead + open->count - 1) / open->count;
    chosen->asked = share < room ? share : room;
    group->asked_in_a_row =
        (group->last_asked == chosen->id) * group->asked_in_a_row + chosen->asked;
    group->last_asked = chosen->id;
    struct action *ask = emit(sched, ACTION_ASK, chosen);
    ask->wanted = chosen->asked;
    ask->is_late = pruning_is_due(chosen);
    ask->tolerance = pruning_tolerance(chosen);
    task_requeue(sched, chosen);
    return true;
}

static bool is_unbuilt(const struct candidate *candidate)
{
    return candidate && candidate->state == CANDIDATE_UNBUILT;
}

// Stored trials are built again only when they are needed: as reference candidate, calibration run
// or finalist, or for an audit.
struct candidate *next_to_build(const struct scheduler *sched, const struct task *task)
{
    bool closing = task_is_closing(task);
    size_t leaders = closing ? leaders_finalists(task) : task->pipeline_count && task->leader_count;
    leaders = closing && !leaders && pace_checks_owed(sched, task) ? 1 : leaders;
    leaders = proofs_need_leaders(task, leaders);
    struct candidate *audit = task->audits.current.candidate;
    if (is_unbuilt(task->reference_candidate) && (leaders || audit || task->pipeline_count)) {
        return task->reference_candidate;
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

static bool can_build(void *owner, const void *context)
{
    const struct task *task = owner;
    const struct scheduler *sched = context;
    return task->rest_until <= sched->now && next_to_build(sched, task);
}

static struct candidate *first_to_build(const struct scheduler *sched,
                                        const struct pool_tasks *group)
{
    const struct task *task = group->pool->present > 0
                                  ? heap_first(&group->queues[NEED_COMPILER], can_build, sched)
                                  : NULL;
    return task ? next_to_build(sched, task) : NULL;
}

static bool build_one(struct scheduler *sched)
{
    struct candidate *chosen = NULL;
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct job *job = sched->jobs[i];
        for (size_t j = 0; j < job->group_count; j++) {
            struct candidate *next = first_to_build(sched, job->groups[j]);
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
        emit(sched, ACTION_BUILD, chosen->task)->build =
            (struct build_action){candidate_ref(sched, chosen), chosen->for_audit,
                                  .sanitized = chosen->for_audit && chosen->task->audits.sanitized};
        task_requeue(sched, chosen->task);
    }
    return chosen != NULL;
}

void supply_candidates(struct scheduler *sched)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct job *job = sched->jobs[i];
        for (size_t j = 0; !job->is_gathering && j < job->group_count; j++) {
            while (job->groups[j]->pool->present > 0 && ask_one(sched, job->groups[j])) {
            }
        }
    }
    while (sched->building < sched->limits.build_slots && build_one(sched)) {
    }
}
