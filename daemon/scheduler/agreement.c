// Without a reference, each worker checks candidates against its own run of the reference
// candidate, so one that always gives the same wrong answer passes everything. A majority that gets
// other outputs sets it aside. Where there is none, the winner has to pass on every worker.
#include "daemon/scheduler/state.h"

enum {
    MOST_PENDING_FAILURES = 100
};

// Null unless it is able, and its outputs are known.
static struct worker_state *voter(const struct scheduler *sched, const struct task *task,
                                  const struct track_record *record)
{
    struct worker_state *worker = find_by_id(&sched->workers_by_id, record->worker);
    return record->reference_candidate.inputs && worker && worker_is_able(worker, task) ? worker
                                                                                        : NULL;
}

// The devices that agree with these outputs, less those that differ.
static int margin_of(const struct scheduler *sched, const struct task *task,
                     const struct fingerprint *outputs)
{
    struct worker_ref *counted = NULL;
    size_t count = 0;
    int margin = 0;
    for (size_t i = 0; i < task->trust.record_count; i++) {
        const struct track_record *record = &task->trust.records[i];
        const struct worker_state *worker = voter(sched, task, record);
        if (worker && record->reference_candidate.inputs == outputs->inputs &&
            !(worker->is_lane && worker_is_among(sched, task, worker, counted, count))) {
            *ARRAY_PUSH(counted, count) = worker->ref;
            margin += fingerprints_differ(&record->reference_candidate, outputs) ? -1 : 1;
        }
    }
    free(counted);
    return margin;
}

// The next worker whose outputs differ from these, from record `*at` on. Or null.
static struct worker_state *next_dissenter(const struct scheduler *sched, const struct task *task,
                                           const struct fingerprint *outputs, size_t *at)
{
    while (*at < task->trust.record_count) {
        const struct track_record *record = &task->trust.records[(*at)++];
        if (fingerprints_differ(&record->reference_candidate, outputs) &&
            voter(sched, task, record)) {
            return voter(sched, task, record);
        }
    }
    return NULL;
}

// False if no outputs have a majority.
static bool set_minority_aside(struct scheduler *sched, struct task *task)
{
    for (size_t i = 0; i < task->trust.record_count; i++) {
        const struct fingerprint outputs = task->trust.records[i].reference_candidate;
        size_t at = 0;
        struct worker_state *worker = next_dissenter(sched, task, &outputs, &at);
        if (!worker || margin_of(sched, task, &outputs) <= 0) {
            continue;
        }
        char *reason = xformat("%s gives different outputs on it than on most workers",
                               task->reference_candidate->config);
        for (; worker; worker = next_dissenter(sched, task, &outputs, &at)) {
            worker_set_aside(sched, worker, reason);
        }
        free(reason);
        return true;
    }
    return false;
}

bool agreement_is_pending(const struct task *task, const struct track_record *record)
{
    return !record->reference_candidate.inputs && record->match_attempts > 0 &&
           record->match_attempts <= task->leader_count &&
           record->lone_failures < MOST_PENDING_FAILURES;
}

// It may have failed only on a wrong candidate that a faulty worker made the best.
static void count_attempt(const struct scheduler *sched, const struct worker_state *worker,
                          const struct report *report)
{
    struct task *task = worker->lease.task;
    struct track_record *record = track_record_of(task, worker->id);
    if (record->match_attempts > 0) {
        record->match_attempts += !worker->lease.is_repeat;
    } else if (report_failures(report) &&
               next_dissenter(sched, task, &report->reference_candidate, &(size_t){0})) {
        record->match_attempts = 1;
        task->trust.spare_proofs = SCHEDULER_LEADERS - 1;
    }
}

// Outputs that no other candidate has matched may not repeat, which disputes bring out. A dissenter
// may have no other right candidate, so there the reference candidate's second run counts too.
void agreement_take_report(struct scheduler *sched, struct worker_state *worker,
                           const struct report *report)
{
    struct task *task = worker->lease.task;
    struct track_record *record = track_record_of(task, worker->id);
    if (!task->reference_candidate || record->reference_candidate.inputs) {
        return;
    }
    if (report_failures(report) || report->outcomes[0].status != OUTCOME_OK ||
        (!record->match_attempts &&
         digest_equal(&worker->lease.candidates[0]->launch, &task->reference_candidate->launch))) {
        count_attempt(sched, worker, report);
        return;
    }
    record->reference_candidate = report->reference_candidate;
    const struct worker_state *other =
        next_dissenter(sched, task, &report->reference_candidate, &(size_t){0});
    if (other && !set_minority_aside(sched, task) && !task->trust.is_split) {
        task->trust.is_split = true;
        char *note = xformat(
            "warning: workers %s and %s get different outputs from %s, so one of them is faulty, "
            "and the winner has to pass on both. A third worker, a \"reference\" or \"expected\" "
            "values can tell which",
            other->ref.name, worker->ref.name, task->reference_candidate->config);
        emit(sched, ACTION_NOTE, task)->note = action_text(sched, note);
        free(note);
    }
}

bool agreement_upholds(const struct worker_state *worker, const struct report *report)
{
    struct task *task = worker->lease.task;
    bool upholds = task->trust.is_split && report->kind == REPORT_MEASURED &&
                   track_record_of(task, worker->id)->reference_candidate.inputs;
    for (size_t i = 0; upholds && i < report->outcome_count; i++) {
        enum outcome_status status = report->outcomes[i].status;
        upholds = outcome_has_time(status) || status == OUTCOME_WRONG;
    }
    return upholds && report_failures(report);
}
