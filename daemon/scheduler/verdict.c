// When a task stops, and how it ends.
#include <inttypes.h>

#include "daemon/scheduler/state.h"

enum {
    FAILURES_TO_GIVE_UP = 12, // With no success.
    DISSENT_TO_GIVE_UP = 8,   // With no support for the reference candidate.
};

static uint64_t trials_promised(const struct task *task)
{
    return task_totals(task).promised;
}

static bool shared_trials_are_spent(const struct job *job)
{
    uint64_t shared = job->start.total_trials;
    return shared && job->start.ended_trials + job->totals.trials >= shared;
}

static uint64_t left_of(uint64_t limit, uint64_t used)
{
    return used < limit ? limit - used : 0;
}

// A build fails sooner than a trial succeeds, so with more in flight, the failures alone could make
// a sound task give up.
static uint64_t room_before_success(const struct task *task)
{
    if (task->counts[OUTCOME_OK] > 0 || task->new_trials >= FAILURES_TO_GIVE_UP) {
        return UINT64_MAX;
    }
    uint64_t stored = task_trials(task) - task->new_trials;
    return left_of(stored + FAILURES_TO_GIVE_UP, trials_promised(task));
}

uint64_t task_own_room(const struct task *task)
{
    uint64_t budget =
        task->trial_limit ? left_of(task->trial_limit, trials_promised(task)) : UINT64_MAX;
    uint64_t early = room_before_success(task);
    return budget < early ? budget : early;
}

uint64_t task_room(const struct task *task)
{
    const struct job *job = task->job;
    uint64_t shared = job->start.total_trials;
    uint64_t others = job->start.ended_trials + job->totals.promised - task->totals.promised;
    uint64_t own = task_own_room(task);
    uint64_t common = shared ? left_of(shared, others + trials_promised(task)) : UINT64_MAX;
    return own < common ? own : common;
}

bool task_is_closing(const struct task *task)
{
    return task->stop_reason && task->pipeline_count == 0;
}

// Those that failed the audit had matched before it.
static uint64_t trials_that_match(const struct task *task)
{
    return task->counts[OUTCOME_OK] + task->audits.failures +
           left_of(task->counts[OUTCOME_SLOW], task->unchecked);
}

// The size of the group that agrees on other outputs, if it outnumbers those that match. Else 0.
static uint64_t dissenting_majority(const struct task *task)
{
    uint64_t group = task->dissenters + 1;
    uint64_t wrong = left_of(task->counts[OUTCOME_WRONG], task->audits.failures);
    bool united = task->dissenters > 0 && 4 * group >= 3 * wrong;
    return united && group > trials_that_match(task) ? group : 0;
}

static void end_with(struct scheduler *sched, struct task *task, enum ending ending, char *text)
{
    task_end(sched, task, ending, text);
    free(text);
}

static void end_in_doubt(struct scheduler *sched, struct task *task)
{
    end_with(sched, task, ENDING_DOUBTED,
             xformat("%" PRIu64
                     " candidates agree with each other and not with %s, whose outputs served as "
                     "the reference, so there is no winner. Fix that configuration, or give the "
                     "spec a \"reference\" or another \"default\". The first was %s",
                     dissenting_majority(task), task->reference_candidate->config,
                     task->first_failure));
}

void task_cancel(struct scheduler *sched, struct task *task)
{
    if (task->reference_candidate && dissenting_majority(task)) {
        end_in_doubt(sched, task);
    } else {
        task_end(sched, task, ENDING_CANCELLED, "cancelled");
    }
}

static void end_without_winner(struct scheduler *sched, struct task *task)
{
    if (!task->first_failure) {
        end_with(sched, task, ENDING_FAILED,
                 xformat("no configuration was measured: %s", task->stop_reason));
    } else if (dissenting_majority(task)) {
        end_with(sched, task, ENDING_FAILED,
                 xformat("the candidates agree with each other and not with the reference, so "
                         "check the reference and the tolerance. The first was %s",
                         task->first_failure));
    } else {
        end_with(sched, task, ENDING_FAILED,
                 xformat("all %" PRIu64 " candidates failed. The first was %s", task_trials(task),
                         task->first_failure));
    }
}

static void stop_on_trials(struct task *task)
{
    uint64_t shared = task->job->start.total_trials;
    if (task->stop_reason) {
        return;
    }
    if (task->exhausted && task->pipeline_count == 0) {
        task->stop_reason = xstrdup("every valid configuration has been tried");
    } else if (task->trial_limit && task_trials(task) >= task->trial_limit) {
        task->stop_reason = xformat("the budget of %" PRIu64 " trials is spent", task->trial_limit);
    } else if (shared_trials_are_spent(task->job)) {
        task->stop_reason = xformat("the shared budget of %" PRIu64 " trials is spent", shared);
    }
}

// The store then tells which slow trials to measure again, and which trials lead.
static bool needs_restart(const struct scheduler *sched, const struct task *task)
{
    bool lacks_leaders = task->leader_count == 0 && task_admitted_trials(task) > 0;
    bool cut_off_others =
        task->winner_failed && task->counts[OUTCOME_SLOW] > 0 && !task->out_of_time;
    return (task->must_restart || lacks_leaders || cut_off_others) && !task->try_config &&
           !audits_settle_for_less(sched, task);
}

static void reach_verdict(struct scheduler *sched, struct task *task)
{
    task_watch_time(sched, task);
    stop_on_trials(task);
    bool lost_worker = trust_review(sched, task);
    bool closing = task_is_closing(task);
    if (closing) {
        pruned_take_lead(sched, task);
    }
    bool owes_audit = audits_plan(sched, task);
    uint64_t ok = task->counts[OUTCOME_OK];
    uint64_t dissent = task->reference_candidate ? dissenting_majority(task) : 0;
    if (task->failure) {
        task_end(sched, task, ENDING_FAILED, task->failure);
    } else if (task->job->is_cancelled) {
        if (!owes_audit || dissent || cancelled_task_gives_up(sched, task)) {
            task_cancel(sched, task);
        }
    } else if (lost_worker) {
        task_end(sched, task, ENDING_AGAIN, NULL);
    } else if (task->overruled) {
        task_end(sched, task, ENDING_OVERRULED,
                 "the new default disagrees with the outputs that served as the reference until "
                 "now, so everything is measured anew");
    } else if (dissent &&
               (closing || (dissent >= DISSENT_TO_GIVE_UP && trials_that_match(task) == 1))) {
        end_in_doubt(sched, task);
    } else if (needs_restart(sched, task) && (!owes_audit || task->winner_failed)) {
        task_end(sched, task, ENDING_AGAIN,
                 task->winner_failed ? "the best candidate failed when it was run again, so those "
                                       "that were cut off as slower get another run"
                                     : NULL);
    } else if (ok == 0 &&
               (closing || (task->first_failure && task->new_trials >= FAILURES_TO_GIVE_UP))) {
        end_without_winner(sched, task);
    } else if (closing && task_admitted_trials(task) == 0) {
        end_with(sched, task, ENDING_FAILED, limits_describe_miss(task));
    } else if (closing && !owes_audit && task->checks == 0 && !leaders_finalists(task) &&
               !pace_checks_owed(sched, task)) {
        task_end(sched, task, ENDING_DONE, task->stop_reason);
    }
}

static void review_touched_tasks(struct scheduler *sched)
{
    for (struct task *task; (task = take_touched_task(sched));) {
        uint64_t id = task->id;
        reach_verdict(sched, task);
        task = find_by_id(&sched->tasks_by_id, id);
        if (task) {
            task_requeue(sched, task);
        }
    }
}

void verdicts_reach(struct scheduler *sched)
{
    review_touched_tasks(sched);
    for (size_t i = sched->job_count; i-- > 0;) {
        struct job *job = sched->jobs[i];
        if (!job->is_spent && (shared_trials_are_spent(job) || search_time_is_up(job))) {
            job->is_spent = true;
            job_touch(sched, job);
            review_touched_tasks(sched);
        }
        if (job->is_cancelled && job->task_count == 0) {
            on_job_end(sched, &(struct event){.id = job->id});
        }
    }
}
