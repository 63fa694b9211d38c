// When a task's best trial is audited. The winner always is. Earlier bests are audited only as far
// as that is cheap, until one has failed.
#include <math.h>

#include "daemon/scheduler/task.h"
#include "daemon/scheduler/worker.h"

enum {
    LEAST_BUDGET_MS = 50,
    MOST_BUDGET_MS = 1000,
};

static const double BUDGET_SHARE = 0.02; // Of the task's time, for one audit's further checks.
static const double EARLY_SHARE = 0.03;  // Of the task's time, for all audits before its end.
static const double FIRST_SHARE = 0.1;   // Of a time limit, for the first audits of a job's tasks.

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
        if (!task->try_config || leader_is_of(leader, task->try_config)) {
            return audit_passed(task, leader->candidate->config) ? NULL : leader;
        }
    }
    return NULL;
}

uint64_t audit_budget_ms(const struct task *task)
{
    double share_ms = task->job->is_cancelled ? 0 : BUDGET_SHARE * task->spent_ms;
    if (task->try_config) { // A library's variant is tried on all of its shapes in one job.
        share_ms = (double)MOST_BUDGET_MS / (double)task->job->task_count;
    }
    return (uint64_t)fmin(fmax(share_ms, LEAST_BUDGET_MS), MOST_BUDGET_MS);
}

static double audit_runs_ms(double default_ns, double contender_ns)
{
    return (3 * default_ns + 12 * contender_ns) / 1e6;
}

// The original runs once on the real problem, where the caches serve it worse, and the best twice.
static double confirmation_ms(const struct task *task)
{
    double default_ns = task->audits.first_ok_ns;
    double best_ns = task->leader_count ? task->leaders[0].time_ns : 0;
    return 2 * audit_runs_ms(default_ns, best_ns) + 2 * task->build_ms +
           task->work_ratio * (1.5 * default_ns + 4 * best_ns) / 1e6;
}

double audit_expected_ms(const struct task *task)
{
    const struct audits *audits = &task->audits;
    if (task->work_ratio > 0 && !task->confirms) {
        return confirmation_ms(task);
    }
    if (!audits->enabled || (task->leader_count == 0 && !audits->current.candidate)) {
        return 0;
    }
    const struct leader *next = audits->current.candidate ? &audits->current : &task->leaders[0];
    double runs_ms =
        audit_runs_ms(audits->fallback.time_ns, next->time_ns) / fmax(task->work_ratio, 1);
    double checks_ms = (double)(1 + task->other_shapes) * (30 + LEAST_BUDGET_MS);
    bool is_built = next->candidate->state != CANDIDATE_UNBUILT;
    return (is_built ? 0 : task->build_ms) +
           (audits->mean_ms > 0 ? audits->mean_ms : runs_ms + checks_ms);
}

// A job with a time limit cannot measure slow trials again after its end. So it finds out while
// there is time whether its best is wrong.
static bool wants_first_verdict(const struct task *task)
{
    const struct job *job = task->job;
    return job->start.time_ms && task->audits.passes == 0 &&
           3 * job->start.elapsed_ms >= job->start.time_ms &&
           audit_expected_ms(task) * (double)job->task_count <=
               FIRST_SHARE * (double)job->start.time_ms;
}

static bool is_due(const struct scheduler *sched, const struct task *task)
{
    if (task_is_closing(task)) {
        return task->checks == 0 && (task->audits.failures > 0 ||
                                     (!leaders_finalists(task) && !pace_checks_owed(sched, task)));
    }
    return !task->confirms &&
           (task->audits.failures > 0 || wants_first_verdict(task) ||
            task->audits.spent_ms + audit_expected_ms(task) <= EARLY_SHARE * task->spent_ms);
}

bool audits_plan(struct scheduler *sched, struct task *task)
{
    struct leader *current = &task->audits.current;
    const struct leader *contender = find_contender(sched, task);
    if (current->candidate && current->candidate->state != CANDIDATE_LEASED &&
        task_is_closing(task) &&
        !(contender && leader_is_of(contender, current->candidate->config))) {
        leader_release(sched, current);
    }
    if (contender && !current->candidate && is_due(sched, task)) {
        *current = *contender;
        current->candidate = candidate_new(sched, task, contender->candidate->config);
        current->candidate->for_audit = true;
        current->candidate->launch = contender->candidate->launch;
    }
    return contender || current->candidate;
}

const struct leader *audits_incumbent(const struct task *task)
{
    for (size_t i = 0; i < task->leader_count; i++) {
        if (task->audits.failures == 0 || audit_passed(task, task->leaders[i].candidate->config)) {
            return &task->leaders[i];
        }
    }
    return NULL;
}
