// When a task's best trial is audited, and what follows from the verdict. The winner always is.
// Earlier bests are audited only as far as that is cheap, until one has failed.
#include <math.h>

#include "daemon/scheduler/state.h"

enum verdict {
    VERDICT_NONE,
    VERDICT_PASSED,
    VERDICT_FAILED,
};

enum {
    LEAST_BUDGET_MS = 50,
    MOST_BUDGET_MS = 1000,
    MOST_LOSSES = 10, // Of workers, during one audit.
};

static const double BUDGET_SHARE = 0.02; // Of the task's time, for one audit's further checks.
static const double EARLY_SHARE = 0.03;  // Of the task's time, for all audits before its end.

static enum verdict verdict_on(const struct task *task, const char *config)
{
    const union map_value *value = map_find(&task->audits.verdicts, config, strlen(config));
    return value ? (enum verdict)value->number : VERDICT_NONE;
}

static void set_verdict(struct task *task, const char *config, enum verdict verdict)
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

static void let_go(struct scheduler *sched, struct leader *held)
{
    if (held->candidate) {
        candidate_release(sched, held->candidate);
    }
    *held = (struct leader){0};
}

void audits_start(struct scheduler *sched, struct task *task, const struct task_start *start)
{
    task->audits.enabled = start->audits;
    task->audits.failures = start->audit_failures;
    for (size_t i = 0; i < start->audited.count; i++) {
        set_verdict(task, start->audited.items[i].config, VERDICT_PASSED);
    }
    if (start->audits && start->first_ok.config) {
        task->audits.fallback = leader_from_store(sched, task, &start->first_ok);
    }
}

void audits_clear(struct scheduler *sched, struct task *task)
{
    let_go(sched, &task->audits.current);
    let_go(sched, &task->audits.fallback);
    map_clear(&task->audits.verdicts, NULL);
}

void audits_take_first_ok(struct task *task, struct leader leader)
{
    if (task->audits.enabled && !task->audits.fallback.candidate) {
        task->audits.fallback = leader;
        leader.candidate->holders++;
    }
}

static bool is_of(const struct leader *leader, const char *config)
{
    return leader->candidate && strcmp(leader->candidate->config, config) == 0;
}

void audits_take_failure(struct scheduler *sched, struct task *task, const char *config,
                         bool of_audit)
{
    if (of_audit || audit_passed(task, config)) {
        set_verdict(task, config, of_audit ? VERDICT_FAILED : VERDICT_NONE);
    }
    if (is_of(&task->audits.fallback, config)) {
        let_go(sched, &task->audits.fallback);
    }
    if (is_of(&task->audits.current, config)) {
        let_go(sched, &task->audits.current);
    }
}

bool audits_settle_for_less(const struct scheduler *sched, const struct task *task)
{
    bool has_no_leader = task->job->is_cancelled && task->leader_count == 0;
    return task->audits.failures > 0 && (has_no_leader || job_is_overdue(sched, task->job)) &&
           (task->audits.passes > 0 || task->audits.fallback.candidate);
}

// The trial that must be audited if the task is to end now. Null if there is none.
static const struct leader *find_contender(const struct scheduler *sched, const struct task *task)
{
    if (!task->audits.enabled) {
        return NULL;
    }
    if (!task->try_config && audits_settle_for_less(sched, task)) {
        return task->audits.passes > 0 ? NULL : &task->audits.fallback;
    }
    for (size_t i = 0; i < task->leader_count; i++) {
        const struct leader *leader = &task->leaders[i];
        if (!task->try_config || is_of(leader, task->try_config)) {
            return audit_passed(task, leader->candidate->config) ? NULL : leader;
        }
    }
    return NULL;
}

uint64_t audit_budget_ms(const struct task *task)
{
    double share_ms = task->job->is_cancelled ? 0 : BUDGET_SHARE * task->spent_ms;
    return task->try_config ? MOST_BUDGET_MS
                            : (uint64_t)fmin(fmax(share_ms, LEAST_BUDGET_MS), MOST_BUDGET_MS);
}

double audit_expected_ms(const struct task *task)
{
    const struct audits *audits = &task->audits;
    if (!audits->enabled || task->leader_count == 0) {
        return 0;
    }
    double runs_ms = (3 * audits->fallback.time_ns + 12 * task->leaders[0].time_ns) / 1e6;
    return task->build_ms +
           (audits->mean_ms > 0 ? audits->mean_ms : runs_ms + 30 + LEAST_BUDGET_MS);
}

static bool is_due(const struct scheduler *sched, const struct task *task)
{
    if (task_is_closing(task)) {
        return task->checks == 0 && (task->audits.failures > 0 ||
                                     (!leaders_finalists(task) && !pace_checks_owed(sched, task)));
    }
    return task->audits.failures > 0 ||
           task->audits.spent_ms + audit_expected_ms(task) <= EARLY_SHARE * task->spent_ms;
}

bool audits_plan(struct scheduler *sched, struct task *task)
{
    struct leader *current = &task->audits.current;
    const struct leader *contender = find_contender(sched, task);
    if (current->candidate && current->candidate->state != CANDIDATE_LEASED &&
        task_is_closing(task) && !(contender && is_of(contender, current->candidate->config))) {
        let_go(sched, current);
    }
    if (contender && !current->candidate && is_due(sched, task)) {
        *current = *contender;
        current->candidate = candidate_new(sched, task, contender->candidate->config);
        current->candidate->for_audit = true;
        current->candidate->launch = contender->candidate->launch;
        task->audits.spent_ms += task->build_ms;
    }
    return contender || current->candidate;
}

const struct leader *audits_rival(const struct task *task)
{
    for (size_t i = 0; i < task->leader_count; i++) {
        if (task->audits.failures == 0 || audit_passed(task, task->leaders[i].candidate->config)) {
            return &task->leaders[i];
        }
    }
    return NULL;
}

static void announce(struct scheduler *sched, struct task *task, const char *config,
                     enum outcome_status status, const struct report *report)
{
    struct action *action = emit(sched, ACTION_AUDITED, task);
    action->config = xstrdup(config);
    action->outcome.status = status;
    action->findings = audit_findings_copy(&report->audit);
}

static void take_pass(struct scheduler *sched, const struct candidate *candidate,
                      const struct report *report)
{
    struct task *task = candidate->task;
    const struct strings *copies = twins_copies(task, &candidate->launch);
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
static void take_failure(struct scheduler *sched, struct worker *worker,
                         const struct report *report)
{
    struct candidate *candidate = worker->lease.candidates[0];
    struct task *task = candidate->task;
    const struct leader *fallen = &task->audits.current;
    bool was_rival = task->audits.failures == 0 || fallen->is_stored;
    task->must_restart |= fallen->settled || (was_rival && !task->out_of_time);

    const struct outcome outcome = {
        .status = OUTCOME_WRONG,
        .samples_ns = {fallen->time_ns},
        .sample_count = 1,
        .message = report->outcomes[0].message,
        .wall_ms = report->outcomes[0].wall_ms,
    };
    const struct result result = {&outcome, worker->id, .pace = 1, .failed_audit = true};
    announce(sched, task, candidate->config, OUTCOME_WRONG, report);
    result_revise(sched, candidate, &result);
}

void audits_take_report(struct scheduler *sched, struct worker *worker, const struct report *report)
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
    let_go(sched, &task->audits.current);
}

void audits_build_sanitized(struct candidate *candidate)
{
    candidate->task->audits.sanitized = true;
    candidate->state = CANDIDATE_UNBUILT;
}

void audits_take_loss(struct candidate *candidate)
{
    if (++candidate->strikes >= MOST_LOSSES) {
        free(candidate->task->failure);
        candidate->task->failure =
            xformat("%s could not be audited: a worker was lost each of the %u times that it ran",
                    candidate->config, candidate->strikes);
    }
}
