// Fits a task's search, final and audit into its job's time, and bounds what follows a
// cancellation.
#include <math.h>

#include "daemon/scheduler/state.h"

enum {
    FEWEST_ROUNDS = 3, // Of a final that is worth holding.
    USUAL_ROUNDS = 5,
    SLACK_MS = 200,             // A brief final is not given up for being this late.
    OVERTIME_MS = 3000,         // For audits in the place of those that failed.
    SHORTEST_OVERTIME_MS = 500, // For a job with little time.
    CANCEL_WAIT_MS = 3000,      // For a compiler, a worker or a device.
    CANCEL_LIMIT_MS = 10000     // For all of a cancelled job's audits, unless its kernel is slow.
};

// The most of a job's time that is kept back from the search.
static const double FINALS_SHARE = 1.0 / 3;
static const double RESERVED_SHARE = 0.5;

static double time_left_ms(const struct job *job)
{
    const struct job_start *budget = &job->start;
    return budget->time_ms ? (double)budget->time_ms - (double)budget->elapsed_ms : INFINITY;
}

bool job_is_overdue(const struct scheduler *sched, const struct job *job)
{
    double overtime_ms =
        fmin(fmax((double)job->start.time_ms / 8, SHORTEST_OVERTIME_MS), OVERTIME_MS);
    return time_left_ms(job) < -overtime_ms ||
           (job->is_cancelled && sched->now > job->cancelled_at + OVERTIME_MS);
}

static double round_ms(const struct task *task, size_t finalists)
{
    double total_ms = 0;
    for (size_t i = 0; i < finalists; i++) {
        total_ms += task->leaders[i].run_ms;
    }
    return total_ms;
}

// A final that has lost all but one of its finalists would decide nothing.
static size_t finalists_within(const struct task *task, size_t wanted, double limit_ms)
{
    size_t count = wanted;
    while (count > 0 && FEWEST_ROUNDS * round_ms(task, count) > limit_ms) {
        count--;
    }
    return count < wanted && count == 1 ? 0 : count;
}

double final_limit_ms(const struct task *task)
{
    const struct job *job = task->job;
    return job->is_cancelled ? -INFINITY : time_left_ms(job) + SLACK_MS - job->reserved.audits_ms;
}

size_t leaders_finalists(const struct task *task)
{
    return finalists_within(task, leaders_in_contention(task), final_limit_ms(task));
}

void task_reserve_time(struct task *task, struct reserved_time wanted)
{
    task->job->reserved.finals_ms += wanted.finals_ms - task->reserved.finals_ms;
    task->job->reserved.audits_ms += wanted.audits_ms - task->reserved.audits_ms;
    task->reserved = wanted;
}

static struct reserved_time time_to_close(const struct task *task)
{
    double workers = fmax((double)task->pool->present, 1);
    double most_ms = FINALS_SHARE * (double)task->job->start.time_ms;
    size_t finalists = finalists_within(task, leaders_in_contention(task), most_ms);
    double build_ms = task->pruned ? task->build_ms : 0; // That finalist is built again.
    double sharing = fmin(workers, (double)task->job->task_count);
    return (struct reserved_time){(USUAL_ROUNDS * round_ms(task, finalists) + build_ms) / sharing,
                                  audit_expected_ms(task) / sharing};
}

bool search_time_is_up(const struct job *job)
{
    double time_ms = (double)job->start.time_ms;
    double reserved_ms =
        fmin(job->reserved.finals_ms, FINALS_SHARE * time_ms) + job->reserved.audits_ms;
    return time_left_ms(job) <= fmin(reserved_ms, RESERVED_SHARE * time_ms);
}

bool job_is_in_reserved_time(const struct job *job)
{
    return job->start.time_ms && job->is_spent && time_left_ms(job) > -SLACK_MS;
}

static void stop_searching(struct scheduler *sched, struct task *task, char *reason)
{
    task->out_of_time = true;
    if (!task->stop_reason) {
        task->stop_reason = xstrdup(reason);
    }
    free(reason);
    if (task->pipeline_count > 0 || task->job->is_cancelled) {
        leases_close_for(sched, task, task->audits.current.candidate);
    }
    while (task->pipeline_count > 0) {
        pipeline_drop(sched, task->pipeline[task->pipeline_count - 1]);
    }
}

// A task gets one good trial however short the time, so that it has an answer.
void task_watch_time(struct scheduler *sched, struct task *task)
{
    const struct job *job = task->job;
    if (!job->start.time_ms) {
        return;
    }
    task_reserve_time(task, time_to_close(task));
    if (!task->out_of_time && task->counts[OUTCOME_OK] > 0 &&
        (!task->confirms || task->pipeline_count == 0) && search_time_is_up(job)) {
        stop_searching(sched, task, xformat("the %g s were up", (double)job->start.time_ms / 1000));
    }
}

void on_job_cancel(struct scheduler *sched, const struct event *event)
{
    struct job *job = job_find(sched, event->id);
    if (!job || job->is_cancelled) {
        return;
    }
    job->is_cancelled = true;
    job->cancelled_at = job->audit_seen_at = sched->now;
    job_touch(sched, job);
    bool noted = false;
    for (size_t i = 0; i < job->task_count; i++) {
        struct task *task = job->tasks[i];
        stop_searching(sched, task, xstrdup("cancelled"));
        if (audits_plan(sched, task) && !noted && !cancelled_task_gives_up(sched, task)) {
            emit(sched, ACTION_NOTE, task)->note =
                "cancelled: the best so far is being audited, so that it can be used";
            noted = true;
        }
    }
}

bool cancelled_task_gives_up(struct scheduler *sched, const struct task *task)
{
    struct job *job = task->job;
    const struct candidate *audit = task->audits.current.candidate;
    if (audit && (audit->state == CANDIDATE_BUILDING ||
                  (audit->state == CANDIDATE_LEASED &&
                   scheduler_task_wait(sched, task->id) == TASK_NOT_WAITING))) {
        job->audit_seen_at = sched->now;
    }
    double limit_ms = fmax(CANCEL_LIMIT_MS, 2 * audit_expected_ms(task));
    return sched->paused || task->pool->present == 0 || task->try_config ||
           sched->now > job->audit_seen_at + CANCEL_WAIT_MS ||
           (double)(sched->now - job->cancelled_at) > limit_ms;
}
