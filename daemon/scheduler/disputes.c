// The life of disputes, and which worker is to repeat what.
#include "daemon/scheduler/disputes.h"

struct dispute *dispute_find(const struct candidate *candidate, enum order_kind kind)
{
    const struct trust *trust = &candidate->task->trust;
    for (size_t i = 0; i < trust->dispute_count; i++) {
        const struct lease *order = &trust->disputes[i]->order;
        if (order->kind == kind && order->candidates[0] == candidate) {
            return trust->disputes[i];
        }
    }
    return NULL;
}

bool is_disputed(const struct candidate *candidate, enum order_kind kind)
{
    return dispute_find(candidate, kind) != NULL;
}

struct dispute *dispute_open(const struct lease *order, const struct worker_ref *accuser,
                             unsigned failures)
{
    struct task *task = order->task;
    struct dispute *dispute = xcalloc(1, sizeof *dispute);
    *dispute = (struct dispute){*order, xmemdup(accuser, sizeof *accuser), 1, .failures = failures};
    dispute->order.started = false;
    dispute->order.is_repeat = true;
    dispute->order.incumbent = NULL;
    for (size_t i = 0; i < order->count; i++) {
        order->candidates[i]->holders++;
    }
    task->checks += order->kind != ORDER_TRIAL;
    *ARRAY_PUSH(task->trust.disputes, task->trust.dispute_count) = dispute;
    return dispute;
}

void dispute_reopen(struct candidate *candidate, const struct worker_ref *accuser)
{
    const struct lease order = {0, ORDER_TRIAL, candidate->task, {candidate}, .count = 1};
    dispute_open(&order, accuser, 1);
}

void dispute_close(struct scheduler *sched, struct dispute *dispute)
{
    struct task *task = dispute->order.task;
    size_t at = 0;
    while (task->trust.disputes[at] != dispute) {
        at++;
    }
    ARRAY_REMOVE(task->trust.disputes, task->trust.dispute_count, at);
    task->checks -= dispute->order.kind != ORDER_TRIAL;
    for (size_t i = 0; i < dispute->order.count; i++) {
        candidate_release(sched, dispute->order.candidates[i]);
    }
    outcome_clear(&dispute->first);
    free(dispute->accusers);
    free(dispute);
}

struct worker_state *dispute_suspect(const struct scheduler *sched, const struct dispute *dispute)
{
    return worker_resolve(sched, dispute->order.task, &dispute->accusers[0]);
}

bool dispute_has_accuser(const struct scheduler *sched, const struct dispute *dispute,
                         const struct worker_state *worker)
{
    return worker_is_among(sched, dispute->order.task, worker, dispute->accusers,
                           dispute->accuser_count);
}

bool dispute_has_control(const struct scheduler *sched, const struct dispute *dispute)
{
    return workers_have_other(sched, dispute->order.task, dispute->accusers,
                              dispute->accuser_count);
}

const struct candidate *disputes_first(const struct task *task)
{
    return task->trust.dispute_count ? task->trust.disputes[0]->order.candidates[0] : NULL;
}

static bool is_out(const struct scheduler *sched, const struct dispute *dispute)
{
    for (size_t i = 0; i < sched->worker_count; i++) {
        const struct lease *lease = &sched->workers[i]->lease;
        if (lease->kind == dispute->order.kind &&
            lease->candidates[0] == dispute->order.candidates[0]) {
            return true;
        }
    }
    return false;
}

// Controls take turns, so that no one of them decides alone while there are others.
static bool may_control(const struct scheduler *sched, const struct dispute *dispute,
                        const struct worker_state *worker)
{
    const struct task *task = dispute->order.task;
    for (size_t i = 0; worker->id == dispute->last_control && i < sched->worker_count; i++) {
        const struct worker_state *other = sched->workers[i];
        if (other != worker && worker_is_able(other, task) &&
            !dispute_has_accuser(sched, dispute, other)) {
            return false;
        }
    }
    return !dispute_has_accuser(sched, dispute, worker) &&
           (dispute->order.kind == ORDER_CALIBRATION || !proof_is_due(task, worker));
}

const struct lease *disputes_offer(const struct scheduler *sched, const struct task *task,
                                   const struct worker_state *worker)
{
    for (size_t i = 0; i < task->trust.dispute_count; i++) {
        const struct dispute *dispute = task->trust.disputes[i];
        if (dispute->order.candidates[0]->state != CANDIDATE_READY || is_out(sched, dispute)) {
            continue;
        }
        const struct worker_state *suspect =
            dispute->is_suspects_turn ? dispute_suspect(sched, dispute) : NULL;
        if (suspect ? worker == suspect : may_control(sched, dispute, worker)) {
            return &dispute->order;
        }
    }
    return NULL;
}

static bool still_matters(const struct lease *order)
{
    const struct task *task = order->task;
    if (order->kind == ORDER_TRIAL) {
        return pipeline_place(order->candidates[0]) >= 0;
    }
    if (order->kind == ORDER_AUDIT) {
        return task->audits.current.candidate == order->candidates[0];
    }
    bool matters = order->kind == ORDER_FINAL ? leaders_finalists(task) > 0 : !task->out_of_time;
    for (size_t i = 0; i < order->count; i++) {
        matters &= leaders_include(task, order->candidates[i]);
    }
    return matters;
}

void disputes_review(struct scheduler *sched, struct task *task)
{
    for (size_t i = task->trust.dispute_count; i-- > 0;) {
        struct dispute *dispute = task->trust.disputes[i];
        if (!still_matters(&dispute->order) || !dispute_has_control(sched, dispute)) {
            dispute_close(sched, dispute);
        }
    }
}

void disputes_clear(struct scheduler *sched, struct task *task)
{
    for (size_t i = task->trust.dispute_count; i-- > 0;) {
        dispute_close(sched, task->trust.disputes[i]);
    }
    free(task->trust.disputes);
}
