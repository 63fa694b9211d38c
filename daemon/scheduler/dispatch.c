// Gives each idle worker its next order.
#include "daemon/scheduler/state.h"

// Counts running trials at their likely cost, so that one job does not take every idle worker.
static double usage_of(const struct job *job)
{
    return job->used_ms + (double)job->totals.leased_us / 1000;
}

bool job_precedes(const struct job *a, const struct job *b)
{
    if (a->is_cancelled != b->is_cancelled) { // Someone is waiting for its last audits.
        return a->is_cancelled;
    }
    if (a->start.priority != b->start.priority) {
        return a->start.priority > b->start.priority;
    }
    if (job_is_in_reserved_time(a) != job_is_in_reserved_time(b)) {
        return job_is_in_reserved_time(a);
    }
    return usage_of(a) < usage_of(b);
}

static bool duplicate_is_out(const struct task *task, const struct candidate *candidate)
{
    for (size_t i = 0; i < task->pipeline_count; i++) {
        const struct candidate *other = task->pipeline[i];
        if (digest_equal(&other->launch, &candidate->launch) &&
            (other->state == CANDIDATE_LEASED || is_disputed(other, ORDER_TRIAL))) {
            return true;
        }
    }
    return false;
}

// Until one is ok they go singly and in order: the default is first, and may become the reference
// candidate.
static struct candidate *next_trial(const struct task *task)
{
    if (task->audits.current.candidate && !audits_incumbent(task)) {
        return NULL;
    }
    size_t eligible =
        task->counts[OUTCOME_OK] > 0 ? task->pipeline_count : task->pipeline_count > 0;
    for (size_t i = 0; i < eligible; i++) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_READY && !duplicate_is_out(task, candidate)) {
            return candidate;
        }
    }
    return NULL;
}

static struct candidate *next_audit(const struct task *task)
{
    struct candidate *audit = task->audits.current.candidate;
    return audit && audit->state == CANDIDATE_READY ? audit : NULL;
}

static bool leaders_are_built(const struct task *task, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (task->leaders[i].candidate->state != CANDIDATE_READY) {
            return false;
        }
    }
    return count > 0;
}

// How many leaders are to meet in a final, once no calibration run is owed.
static size_t next_finalists(const struct task *task)
{
    return task->checks == 0 && !task->audits.current.candidate ? leaders_finalists(task) : 0;
}

const struct candidate *next_to_run(const struct task *task)
{
    if (task->reference_candidate && task->reference_candidate->state < CANDIDATE_READY) {
        return NULL;
    }
    const struct candidate *single = next_audit(task) ? next_audit(task) : next_trial(task);
    single = single ? single : trust_next_to_run(task);
    if (single || !task_is_closing(task)) {
        return single;
    }
    bool has_order = leaders_are_built(task, next_finalists(task));
    for (size_t i = 0; i < task->calibration_count; i++) {
        has_order |=
            pace_check_due(task, task->calibrations[i].worker) && leaders_are_built(task, 1);
    }
    return has_order ? task->leaders[0].candidate : NULL;
}

// A lease on the first `count` leaders, or an empty one if they are not all built.
static struct lease lease_on_leaders(struct task *task, enum order_kind kind, size_t count)
{
    struct lease lease = {
        .kind = kind, .task = task, .count = leaders_are_built(task, count) ? count : 0};
    for (size_t i = 0; i < count; i++) {
        lease.candidates[i] = task->leaders[i].candidate;
        lease.calibration_ns = task->leaders[0].scaled_cost;
    }
    return lease;
}

static struct lease usual_offer(const struct scheduler *sched, struct task *task,
                                const struct worker_state *worker)
{
    struct candidate *trial = next_trial(task);
    struct candidate *audit = next_audit(task);
    if (audit) {
        return (struct lease){.kind = ORDER_AUDIT, .task = task, .candidates = {audit}, .count = 1};
    }
    if (pace_check_due(task, worker->id)) {
        return lease_on_leaders(task, ORDER_CALIBRATION, 1);
    }
    if (trial) {
        return (struct lease){.kind = ORDER_TRIAL, .task = task, .candidates = {trial}, .count = 1};
    }
    bool may_close = task_is_closing(task) && !pace_checks_owed(sched, task);
    return lease_on_leaders(task, ORDER_FINAL, may_close ? next_finalists(task) : 0);
}

// What a task that has something to run has for this worker. Empty if nothing.
static struct lease offer(const struct scheduler *sched, struct task *task,
                          const struct worker_state *worker)
{
    return trust_offer(sched, task, worker, usual_offer(sched, task, worker));
}

struct offer_query {
    const struct scheduler *sched;
    const struct worker_state *worker;
};

static bool has_offer(void *task, const void *context)
{
    const struct offer_query *offer_query = context;
    return offer(offer_query->sched, task, offer_query->worker).count > 0;
}

static struct lease best_offer(const struct scheduler *sched, const struct worker_state *worker)
{
    struct task *best = NULL;
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct pool_tasks *group = group_find(sched->jobs[i], worker->pool);
        if (group && (!best || job_precedes(sched->jobs[i], best->job))) {
            struct task *task = heap_first(&group->queues[NEED_WORKER], has_offer,
                                           &(struct offer_query){sched, worker});
            best = task ? task : best;
        }
    }
    // A GPU would have to be sent another shape's buffers.
    struct task *last =
        best && worker->is_lane ? find_by_id(&sched->tasks_by_id, worker->last_task) : NULL;
    if (last && last->group == best->group && next_to_run(last) &&
        has_offer(last, &(struct offer_query){sched, worker})) {
        best = last;
    }
    return best ? offer(sched, best, worker) : (struct lease){0};
}

static void send_order(struct scheduler *sched, struct worker_state *worker, struct lease lease)
{
    struct task *task = lease.task;
    lease.id = ++sched->last_id;
    lease_open(sched, worker, lease);
    worker->last_task = task->id;

    struct order_action *order = &emit(sched, ACTION_ORDER, task)->order;
    *order = (struct order_action){worker->id, lease.id, lease.kind, .count = lease.count};
    order->confirm_start = lease.kind == ORDER_TRIAL && lease.candidates[0]->lost_workers > 0;
    for (size_t i = 0; i < lease.count; i++) {
        order->candidates[i] = lease.candidates[i]->id;
    }
    const struct leader *incumbent = audits_incumbent(task);
    if (lease.kind == ORDER_TRIAL && incumbent && !task->objective.name && !lease.is_repeat) {
        order->incumbent_ns = incumbent->scaled_cost * pace_of(task, worker->id);
        order->promising = lease.candidates[0]->promising;
    } else if (lease.kind == ORDER_AUDIT) {
        // A slower worker must get as far as the check that failed.
        order->audit_budget_ms = audit_budget_ms(task) * (lease.is_repeat ? 4 : 1);
    } else if (lease.kind == ORDER_FINAL && task->job->start.time_ms) {
        order->final_limit_ms = 1 + (uint64_t)final_limit_ms(task);
    }
    task_requeue(sched, task);
}

static bool has_work(const struct scheduler *sched, const struct pool *pool)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct pool_tasks *group = group_find(sched->jobs[i], pool);
        if (group && group->queues[NEED_WORKER].count > 0) {
            return true;
        }
    }
    return false;
}

void dispatch_orders(struct scheduler *sched)
{
    for (size_t i = 0; i < sched->pool_count; i++) {
        struct pool *pool = sched->pools[i];
        // The most recently busy go first: they have the workload's buffers and a known pace.
        for (size_t at = pool->idle_count; at-- > 0 && has_work(sched, pool);) {
            struct worker_state *worker = pool->idle[at];
            struct lease lease =
                worker->rest_until <= sched->now ? best_offer(sched, worker) : (struct lease){0};
            if (lease.count) {
                send_order(sched, worker, lease);
            }
        }
    }
}
