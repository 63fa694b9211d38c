// Where the rest of the scheduler meets proofs, disputes and unconfirmed failures.
#include "daemon/scheduler/task.h"
#include "daemon/scheduler/worker.h"

static struct lease proof_for(struct task *task, const struct worker_state *worker)
{
    const struct track_record *record = track_record_find(task, worker->id);
    if (record && agreement_is_pending(task, record) &&
        record->match_attempts == task->leader_count) {
        // It has failed on every leader, which may all be wrong.
        return (struct lease){.kind = ORDER_CALIBRATION,
                              .task = task,
                              .candidates = {task->reference_candidate},
                              .count = task->reference_candidate->state == CANDIDATE_READY};
    }
    const struct leader *leader = &task->leaders[proof_leader(task, worker)];
    return (struct lease){
        .kind = ORDER_CALIBRATION,
        .task = task,
        .candidates = {leader->candidate},
        .count = leader->candidate->state == CANDIDATE_READY,
        .calibration_ns = leader->scaled_cost,
    };
}

const struct candidate *trust_next_to_run(const struct task *task)
{
    const struct candidate *disputed = disputes_first(task);
    return disputed ? disputed : proofs_may_be_owed(task) ? task->leaders[0].candidate : NULL;
}

struct lease trust_offer(const struct scheduler *sched, struct task *task,
                         const struct worker_state *worker, struct lease usual)
{
    const struct lease *repeat = disputes_offer(sched, task, worker);
    if (repeat) {
        return *repeat;
    }
    bool is_wanted = usual.count || task->trust.dispute_count;
    if (is_wanted ? proof_is_due(task, worker) : proof_is_owed(task, worker)) {
        usual = proof_for(task, worker);
    }
    return usual.count && !is_disputed(usual.candidates[0], usual.kind) ? usual : (struct lease){0};
}

bool trust_admits(struct scheduler *sched, struct worker_state *worker, const struct report *report)
{
    track_record_of(worker->lease.task, worker->id);
    agreement_take_report(sched, worker, report);
    bool counts = !worker->set_aside_until && disputes_admit(sched, worker, report);
    if (!worker->set_aside_until) {
        proofs_take_report(worker, report);
    }
    return counts;
}

bool trust_review(struct scheduler *sched, struct task *task)
{
    disputes_review(sched, task);
    unconfirmed_review(sched, task);
    return task->trust.lost_worker && !task->try_config && !task->out_of_time;
}

void trust_clear(struct scheduler *sched, struct task *task)
{
    disputes_clear(sched, task);
    unconfirmed_clear(task);
    free(task->trust.records);
}
