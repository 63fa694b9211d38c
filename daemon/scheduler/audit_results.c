// Which of a task's trials have passed or failed the audit, and what follows from each verdict.
#include "daemon/scheduler/state.h"

enum audit_verdict {
    VERDICT_NONE,
    VERDICT_PASSED,
    VERDICT_FAILED,
};

enum {
    MOST_LOSSES = 10 // Of workers, during one audit.
};

static enum audit_verdict verdict_on(const struct task *task, const char *config)
{
    const union map_value *value = map_find(&task->audits.verdicts, config, strlen(config));
    return value ? (enum audit_verdict)value->number : VERDICT_NONE;
}

static void set_verdict(struct task *task, const char *config, enum audit_verdict verdict)
{
    union map_value *value = map_put(&task->audits.verdicts, config, strlen(config), NULL);
    task->audits.passes += (verdict == VERDICT_PASSED) - (value->number == VERDICT_PASSED);
    task->audits.failures += verdict == VERDICT_FAILED;
    value->number = verdict;
}

bool audit_passed(const struct task *task, const char *config)
{
    return verdict_on(task, config) == VERDICT_PASSED;
}

bool audit_failed(const struct task *task, const char *config)
{
    return verdict_on(task, config) == VERDICT_FAILED;
}

void audits_start(struct scheduler *sched, struct task *task, const struct task_start *start)
{
    task->audits.enabled = start->audits;
    task->audits.failures = start->audit_failures;
    for (size_t i = 0; i < start->audited.count; i++) {
        set_verdict(task, start->audited.items[i].config, VERDICT_PASSED);
    }
    task->audits.first_ok_ns = start->first_ok.time_ns;
    if (start->audits && start->first_ok.config) {
        task->audits.fallback = leader_from_store(sched, task, &start->first_ok);
    }
}

void audits_clear(struct scheduler *sched, struct task *task)
{
    leader_release(sched, &task->audits.current);
    leader_release(sched, &task->audits.fallback);
    map_clear(&task->audits.verdicts, NULL);
}

void audits_take_first_ok(struct task *task, struct leader leader)
{
    task->audits.first_ok_ns = leader.time_ns;
    if (task->audits.enabled && !task->audits.fallback.candidate) {
        task->audits.fallback = leader;
        leader.candidate->holders++;
    }
}

void audits_take_failure(struct scheduler *sched, struct task *task, const char *config,
                         bool of_audit)
{
    if (of_audit || audit_passed(task, config)) {
        set_verdict(task, config, of_audit ? VERDICT_FAILED : VERDICT_NONE);
    }
    if (leader_is_of(&task->audits.fallback, config)) {
        leader_release(sched, &task->audits.fallback);
    }
    if (leader_is_of(&task->audits.current, config)) {
        leader_release(sched, &task->audits.current);
    }
}

static void announce(struct scheduler *sched, struct task *task, const char *config,
                     enum outcome_status status, const struct report *report)
{
    emit(sched, ACTION_AUDITED, task)->audited =
        (struct audited_action){action_text(sched, config), status == OUTCOME_OK, &report->audit};
}

static void take_pass(struct scheduler *sched, const struct candidate *candidate,
                      const struct report *report)
{
    struct task *task = candidate->task;
    const struct strings *copies = duplicates_copies(task, &candidate->launch);
    set_verdict(task, candidate->config, VERDICT_PASSED);
    announce(sched, task, candidate->config, OUTCOME_OK, report);
    for (size_t i = 0; copies && i < copies->count; i++) {
        if (!audit_passed(task, copies->items[i])) {
            set_verdict(task, copies->items[i], VERDICT_PASSED);
            announce(sched, task, copies->items[i], OUTCOME_OK, report);
        }
    }
}

// After a final, only the store knows which trial is next. And slow trials may have lost to this.
static void take_failure(struct scheduler *sched, struct worker_state *worker,
                         const struct report *report)
{
    struct candidate *candidate = worker->lease.candidates[0];
    struct task *task = candidate->task;
    const struct leader *failed = &task->audits.current;
    bool was_incumbent = task->audits.failures == 0 || failed->is_stored;
    task->must_restart |= failed->settled || (was_incumbent && !task->out_of_time);

    const struct outcome outcome = {
        .status = OUTCOME_WRONG,
        .samples = {failed->cost},
        .sample_count = 1,
        .message = report->outcomes[0].message,
        .wall_ms = report->outcomes[0].wall_ms,
    };
    const struct trial_result result = {&outcome, worker->id, .pace = 1, .failed_audit = true};
    announce(sched, task, candidate->config, OUTCOME_WRONG, report);
    result_revise(sched, candidate, &result);
}

void audits_take_report(struct scheduler *sched, struct worker_state *worker,
                        const struct report *report)
{
    struct task *task = worker->lease.task;
    task->audits.spent_ms += report->outcomes[0].wall_ms;
    if (worker->lease.candidates[0] != task->audits.current.candidate) {
        return; // Its trial has failed in another way since.
    }
    if (report->outcomes[0].status == OUTCOME_OK) {
        running_mean(&task->audits.mean_ms, report->outcomes[0].wall_ms);
        take_pass(sched, worker->lease.candidates[0], report);
    } else {
        take_failure(sched, worker, report);
    }
    leader_release(sched, &task->audits.current);
}

void audits_build_sanitized(struct candidate *candidate)
{
    candidate->task->audits.sanitized = true;
    candidate->state = CANDIDATE_UNBUILT;
}

void audits_take_loss(struct candidate *candidate)
{
    if (++candidate->lost_workers >= MOST_LOSSES) {
        free(candidate->task->failure);
        candidate->task->failure =
            xformat("%s could not be audited: a worker was lost each of the %u times that it ran",
                    candidate->config, candidate->lost_workers);
    }
}
