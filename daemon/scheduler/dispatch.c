// Gives each idle worker its next order.
#include "daemon/scheduler/state.h"

// Counts running trials at their likely cost, so that one job does not take every idle worker.
static double usage_of(const struct job *job)
{
    double used_ms = job->used_ms;
    for (size_t i = 0; i < job->task_count; i++) {
        const struct task *task = job->tasks[i];
        for (size_t j = 0; j < task->pipeline_count; j++) {
            used_ms += task->pipeline[j]->state == CANDIDATE_LEASED ? task->run_ms : 0;
        }
    }
    return used_ms;
}

bool job_precedes(const struct job *a, const struct job *b)
{
    if (a->is_cancelled != b->is_cancelled) { // Someone is waiting for its last audits.
        return a->is_cancelled;
    }
    if (a->start.priority != b->start.priority) {
        return a->start.priority > b->start.priority;
    }
    return usage_of(a) < usage_of(b);
}

static bool twin_is_out(const struct task *task, const struct candidate *candidate)
{
    for (size_t i = 0; i < task->pipeline_count; i++) {
        const struct candidate *other = task->pipeline[i];
        if (other->state == CANDIDATE_LEASED && digest_equal(&other->launch, &candidate->launch)) {
            return true;
        }
    }
    return false;
}

// Until one is ok they go singly and in order: the default is first, and may become the stand-in.
static struct candidate *next_trial(const struct task *task)
{
    if (task->audits.current.candidate && !audits_rival(task)) {
        return NULL;
    }
    size_t eligible =
        task->counts[OUTCOME_OK] > 0 ? task->pipeline_count : task->pipeline_count > 0;
    for (size_t i = 0; i < eligible; i++) {
        struct candidate *candidate = task->pipeline[i];
        if (candidate->state == CANDIDATE_READY && !twin_is_out(task, candidate)) {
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

// A lease on the first `count` leaders, or an empty one if they are not all built.
static struct lease lease_on_leaders(struct task *task, enum order_kind kind, size_t count)
{
    struct lease lease = {.kind = kind, .task = task, .count = count};
    for (size_t i = 0; i < count; i++) {
        lease.candidates[i] = task->leaders[i].candidate;
        lease.yardstick_ns = task->leaders[0].scaled_ns;
        lease.count = lease.candidates[i]->state == CANDIDATE_READY ? lease.count : 0;
    }
    return lease;
}

// What the task has for this worker. Empty if nothing.
static struct lease offer(const struct scheduler *sched, struct task *task,
                          const struct worker *worker)
{
    struct candidate *trial = next_trial(task);
    struct candidate *audit = next_audit(task);
    bool closing = task_is_closing(task);
    if ((!trial && !audit && !closing) ||
        (task->stand_in && task->stand_in->state < CANDIDATE_READY)) {
        return (struct lease){0};
    }
    if (audit) {
        return (struct lease){.kind = ORDER_AUDIT, .task = task, .candidates = {audit}, .count = 1};
    }
    if (pace_check_due(task, worker->id)) {
        return lease_on_leaders(task, ORDER_YARDSTICK, 1);
    }
    if (trial) {
        return (struct lease){.kind = ORDER_TRIAL, .task = task, .candidates = {trial}, .count = 1};
    }
    bool clear =
        task->checks == 0 && !task->audits.current.candidate && !pace_checks_owed(sched, task);
    return lease_on_leaders(task, ORDER_FINAL, clear ? leaders_finalists(task) : 0);
}

static struct lease best_offer(const struct scheduler *sched, const struct worker *worker)
{
    struct lease best = {0};
    for (size_t i = 0; i < sched->job_count; i++) {
        const struct job *job = sched->jobs[i];
        if (best.count && !job_precedes(job, best.task->job)) {
            continue;
        }
        for (size_t j = 0; j < job->task_count; j++) {
            struct task *task = job->tasks[j];
            struct lease lease =
                task->pool == worker->pool ? offer(sched, task, worker) : (struct lease){0};
            if (lease.count && (!best.count || best.task->job != job ||
                                lease.candidates[0]->id < best.candidates[0]->id)) {
                best = lease;
            }
        }
    }
    return best;
}

static void send_order(struct scheduler *sched, struct worker *worker, struct lease lease)
{
    struct task *task = lease.task;
    lease.id = ++sched->last_id;
    lease_open(sched, worker, lease);

    struct action *action = emit(sched, ACTION_ORDER, task);
    action->worker = worker->id;
    action->lease = lease.id;
    action->order_kind = lease.kind;
    action->count = lease.count;
    action->roll_call = lease.kind == ORDER_TRIAL && lease.candidates[0]->strikes > 0;
    for (size_t i = 0; i < lease.count; i++) {
        action->candidates[i] = lease.candidates[i]->id;
    }
    const struct leader *rival = audits_rival(task);
    if (lease.kind == ORDER_TRIAL && rival && !task->is_score) {
        action->rival_ns = rival->scaled_ns * pace_of(task, worker->id);
        action->promising = lease.candidates[0]->promising;
    } else if (lease.kind == ORDER_AUDIT) {
        action->audit_budget_ms = audit_budget_ms(task);
    } else if (lease.kind == ORDER_FINAL && task->job->start.time_ms) {
        action->final_limit_ms = 1 + (uint64_t)final_limit_ms(task);
    }
}

static bool has_work(const struct scheduler *sched, const struct pool *pool)
{
    for (size_t i = 0; i < sched->job_count; i++) {
        for (size_t j = 0; j < sched->jobs[i]->task_count; j++) {
            const struct task *task = sched->jobs[i]->tasks[j];
            if (task->pool == pool &&
                (task_is_closing(task) || next_audit(task) || next_trial(task))) {
                return true;
            }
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
            struct worker *worker = pool->idle[at];
            struct lease lease =
                worker->rest_until <= sched->now ? best_offer(sched, worker) : (struct lease){0};
            if (lease.count) {
                send_order(sched, worker, lease);
            }
        }
    }
}
