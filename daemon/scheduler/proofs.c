// A worker proves itself by passing a task's best candidate: before its first verdict on the task,
// and again after a row of failures. The order is a calibration run's.
#include "daemon/scheduler/state.h"

enum {
    LONGEST_ROW = 5, // Of failures.
    LAST_ROW = 2,    // The same, at a task's end.
    PROOF_ATTEMPTS = 3,
    PROOF_REST_MS = 1000,
};

struct track_record *track_record_find(const struct task *task, uint64_t worker)
{
    for (size_t i = 0; i < task->trust.record_count; i++) {
        if (task->trust.records[i].worker == worker) {
            return &task->trust.records[i];
        }
    }
    return NULL;
}

struct track_record *track_record_of(struct task *task, uint64_t worker)
{
    struct track_record *record = track_record_find(task, worker);
    if (!record) {
        record = ARRAY_PUSH(task->trust.records, task->trust.record_count);
        record->worker = worker;
    }
    return record;
}

bool proofs_are_possible(const struct task *task)
{
    return task->leader_count > 0 && !task->try_config && !task->out_of_time;
}

// A worker that hangs only ever seems to meet slow candidates, which matters where another could
// take them over. Where workers differ on the right outputs, each has to pass the winner.
static bool is_in_doubt(const struct task *task, const struct track_record *record)
{
    return task_is_closing(task) && proofs_are_possible(task) &&
           (record->failures >= LAST_ROW || record->failed_proofs > 0 ||
            (record->cut_offs > 0 && task->pool->present > 1) ||
            (task->trust.is_split &&
             !digest_equal(&record->last_passed, &task->leaders[0].candidate->launch)));
}

bool proof_is_owed(const struct task *task, const struct worker_state *worker)
{
    const struct track_record *record = track_record_find(task, worker->id);
    return record && is_in_doubt(task, record);
}

bool proofs_may_be_owed(const struct task *task)
{
    for (size_t i = 0; i < task->trust.record_count; i++) {
        if (is_in_doubt(task, &task->trust.records[i])) {
            return true;
        }
    }
    return false;
}

bool proof_is_due(const struct task *task, const struct worker_state *worker)
{
    const struct track_record *record = track_record_find(task, worker->id);
    return proofs_are_possible(task) &&
           (!record || !record->is_proven || record->failures >= LONGEST_ROW ||
            agreement_is_pending(task, record) || proof_is_owed(task, worker));
}

bool proofs_are_owed(const struct scheduler *sched, const struct task *task)
{
    for (size_t i = 0; i < task->trust.record_count; i++) {
        const struct worker_state *worker =
            find_by_id(&sched->workers_by_id, task->trust.records[i].worker);
        if (worker && worker_is_able(worker, task) && proof_is_owed(task, worker)) {
            return true;
        }
    }
    return false;
}

size_t proof_leader(const struct task *task, const struct worker_state *worker)
{
    const struct track_record *record = track_record_find(task, worker->id);
    if (record && agreement_is_pending(task, record)) {
        return record->match_attempts % task->leader_count;
    }
    return record ? record->failed_proofs % task->leader_count : 0;
}

size_t proofs_need_leaders(const struct task *task, size_t otherwise)
{
    bool has_work = otherwise || task->audits.current.candidate || task->trust.dispute_count;
    size_t wanted = has_work && proofs_are_possible(task) ? 1 + task->trust.spare_proofs : 0;
    wanted = wanted < task->leader_count ? wanted : task->leader_count;
    return wanted > otherwise ? wanted : otherwise;
}

void proofs_take_report(struct worker_state *worker, const struct report *report)
{
    struct task *task = worker->lease.task;
    struct track_record *record = track_record_of(task, worker->id);
    if (report_failures(report)) {
        record->failures++;
        record->is_proven &= worker->lease.kind != ORDER_CALIBRATION;
        record->quiet_ms = record->quiet_repeats = 0;
    } else if (report->outcomes[0].status == OUTCOME_SLOW && !report->outcomes[0].sample_count) {
        record->cut_offs++;
    } else {
        task->trust.reviewed_at = record->is_proven ? task->trust.reviewed_at : 0;
        record->is_proven = true;
        record->last_passed = worker->lease.candidates[0]->launch;
        record->failures = record->cut_offs = record->failed_proofs = 0;
    }
}

static void fail_for_worker(struct scheduler *sched, struct worker_state *worker,
                            const struct outcome *outcome)
{
    struct task *task = worker->lease.task;
    emit(sched, ACTION_DISTRUST, task)->distrust =
        (struct distrust_action){worker->id, .failures_only = true};
    free(task->failure);
    task->failure = xformat(
        "worker %s keeps failing on configurations that have worked before, so a later run will "
        "measure its failures again. Fix the worker, or whatever has changed on it. The last was "
        "%s (%s):\n%s",
        worker->ref.name, worker->lease.candidates[0]->config, outcome_status_name(outcome->status),
        outcome->message ? outcome->message : "");
}

// With no second worker to tell whose fault it is, the leaders behind that one have to.
void proofs_take_failure(struct scheduler *sched, struct worker_state *worker,
                         const struct outcome *outcome)
{
    struct task *task = worker->lease.task;
    struct track_record *record = track_record_of(task, worker->id);
    if (witness_of(worker->lease.candidates[0]).confirms) {
        leaders_take_failure(sched, worker, outcome);
    } else if (++record->failed_proofs < PROOF_ATTEMPTS) {
        task->trust.spare_proofs = PROOF_ATTEMPTS - 1;
        worker->rest_until = sched->now + (uint64_t)PROOF_REST_MS * (record->failed_proofs - 1);
    } else {
        fail_for_worker(sched, worker, outcome);
    }
}
