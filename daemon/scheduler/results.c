// Turns an outcome into a trial.
#include <math.h>

#include "daemon/scheduler/state.h"

static void note_failure(struct task *task, const struct candidate *candidate,
                         const struct outcome *outcome)
{
    task->dissenters += outcome->dissents;
    task->unchecked += outcome->status == OUTCOME_SLOW && outcome->sample_count == 0;
    task->overruled |= outcome->status == OUTCOME_WRONG && task->arbiter &&
                       strcmp(candidate->config, task->arbiter) == 0;
    if (!task->first_failure && !outcome_has_time(outcome->status)) {
        task->first_failure =
            xformat("%s (%s):\n%s", candidate->config, outcome_status_name(outcome->status),
                    outcome->message ? outcome->message : "");
    }
}

void result_record(struct scheduler *sched, struct candidate *candidate,
                   const struct result *result)
{
    struct task *task = candidate->task;
    const struct outcome *outcome = result->outcome;
    task->counts[candidate->before] -= candidate->again;
    task->counts[outcome->status]++;
    note_failure(task, candidate, outcome);

    struct action *action = emit(sched, ACTION_RECORD, task);
    action->candidates[0] = candidate->id;
    action->config = xstrdup(candidate->config);
    action->outcome = outcome_copy(outcome);
    action->confirmed = result->confirmed;
    action->rival = outcome->status == OUTCOME_SLOW ? xstrdup(result->rival) : NULL;
    action->worker = result->worker;
    memcpy(action->progress.counts, task->counts, sizeof task->counts);
    if (task->leader_count > 0) {
        action->progress.best_config = xstrdup(task->leaders[0].candidate->config);
        action->progress.best_ns = task->leaders[0].time_ns;
    }
}

static void rank(struct scheduler *sched, struct candidate *candidate, const struct result *result)
{
    struct task *task = candidate->task;
    double time_ns = result->outcome->time_ns;
    if (candidate->again) {
        leaders_remove(sched, task, candidate->config);
    }
    if (result->outcome->status != OUTCOME_OK) {
        return;
    }
    task->lowest_ns = fmin(task->lowest_ns, time_ns);
    if (!result->is_twin || task->leader_count == 0) {
        leaders_add(sched, task,
                    (struct leader){candidate, time_ns / result->pace, time_ns,
                                    .rough = result->outcome->sample_count == 1});
    }
    if (task->needs_stand_in && !task->stand_in) {
        task->stand_in = candidate;
        candidate->holders++;
        struct action *action = emit(sched, ACTION_STAND_IN, task);
        action->candidates[0] = candidate->id;
        action->config = xstrdup(candidate->config);
    }
}

void trial_finish(struct scheduler *sched, struct candidate *candidate, const struct result *result)
{
    struct task *task = candidate->task;
    const struct outcome *outcome = result->outcome;
    task->new_trials += !candidate->again;
    task->faults = 0;
    candidate->state = CANDIDATE_READY;
    rank(sched, candidate, result);
    result_record(sched, candidate, result);

    struct action *tell = emit(sched, ACTION_TELL, task);
    tell->candidates[0] = candidate->id;
    tell->outcome.wall_ms = outcome->wall_ms;
    tell->config = xstrdup(candidate->config);
    tell->outcome.status = outcome->status;
    tell->outcome.time_ns = outcome->time_ns / result->pace;
    pipeline_drop(sched, candidate);
}
