// Turns an outcome into a trial.
#include <math.h>

#include "daemon/scheduler/state.h"

static void note_failure(struct task *task, const struct candidate *candidate,
                         const struct trial_result *result)
{
    const struct outcome *outcome = result->outcome;
    task->dissenters += outcome->dissents;
    task->unchecked += outcome->status == OUTCOME_SLOW && outcome->sample_count == 0;
    task->overruled |= outcome->status == OUTCOME_WRONG && !result->failed_audit &&
                       task->new_default && strcmp(candidate->config, task->new_default) == 0;
    if (!task->first_failure && !outcome_has_time(outcome->status)) {
        task->first_failure =
            xformat("%s (%s):\n%s", candidate->config, outcome_status_name(outcome->status),
                    outcome->message ? outcome->message : "");
    }
}

static void record_trial(struct scheduler *sched, struct candidate *candidate,
                         const struct trial_result *result)
{
    struct task *task = candidate->task;
    const struct outcome *outcome = result->outcome;
    task->counts[candidate->before] -= candidate->again;
    task->counts[outcome->status]++;
    note_failure(task, candidate, result);
    limits_take_trial(task, candidate->config, outcome);
    if (!task_admits(task, outcome)) {
        leaders_remove(sched, task, candidate->config);
        audits_take_failure(sched, task, candidate->config, result->failed_audit);
    }
    struct witness witness = {.worker.id = result->worker, .confirms = result->confirmed};
    if (!outcome_has_time(outcome->status)) {
        unconfirmed_take(sched, candidate, result);
        witness = witness_of(candidate);
    }

    struct record_action *record = &emit(sched, ACTION_RECORD, task)->record;
    *record = (struct record_action){candidate_ref(sched, candidate), .outcome = *outcome};
    record->outcome.message = action_text(sched, outcome->message);
    record->outcome.metrics = action_text(sched, outcome->metrics);
    record->confirmed = witness.confirms;
    record->failed_audit = result->failed_audit;
    record->incumbent =
        outcome->status == OUTCOME_SLOW ? action_text(sched, result->incumbent) : NULL;
    record->worker = witness.worker.id;
    record->memory_limit = witness.worker.memory_limit;
    memcpy(record->progress.counts, task->counts, sizeof task->counts);
    if (task->leader_count > 0) {
        record->progress.best_config = action_text(sched, task->leaders[0].candidate->config);
        record->progress.best_cost = task->leaders[0].cost;
    }
}

static void tell_search(struct scheduler *sched, const struct candidate *candidate,
                        const struct trial_result *result)
{
    const struct outcome *outcome = result->outcome;
    emit(sched, ACTION_TELL, candidate->task)->tell =
        (struct tell_action){candidate_ref(sched, candidate), outcome->status,
                             outcome_cost(outcome, candidate->task->objective) / result->pace,
                             outcome->wall_ms, limits_excess(candidate->task->limits, outcome)};
}

static void revise_one(struct scheduler *sched, struct candidate copy, char *config,
                       const struct trial_result *result)
{
    copy.config = config;
    copy.again = true;
    copy.before = OUTCOME_OK;
    record_trial(sched, &copy, result);
    for (size_t i = 0; i < copy.task->pipeline_count; i++) { // It may be about to run again.
        if (strcmp(copy.task->pipeline[i]->config, config) == 0) {
            copy.task->pipeline[i]->before = result->outcome->status;
        }
    }
    if (!task_admits(copy.task, result->outcome)) {
        tell_search(sched, &copy, result);
    }
}

void result_revise(struct scheduler *sched, const struct candidate *candidate,
                   const struct trial_result *result)
{
    const struct strings *copies = duplicates_copies(candidate->task, &candidate->launch);
    revise_one(sched, *candidate, candidate->config, result);
    for (size_t i = 0; copies && i < copies->count; i++) {
        if (strcmp(copies->items[i], candidate->config) != 0) {
            revise_one(sched, *candidate, copies->items[i], result);
        }
    }
    if (result->outcome->status != OUTCOME_OK) {
        duplicates_take_failure(candidate->task, &candidate->launch, result);
    }
}

static void offer_as_reference(struct scheduler *sched, struct candidate *candidate)
{
    struct task *task = candidate->task;
    if (task->needs_reference_candidate && !task->reference_candidate) {
        task->reference_candidate = candidate;
        candidate->holders++;
        emit(sched, ACTION_REFERENCE_CANDIDATE, task)->candidate = candidate_ref(sched, candidate);
    }
}

static void rank(struct scheduler *sched, struct candidate *candidate,
                 const struct trial_result *result)
{
    struct task *task = candidate->task;
    double cost = outcome_cost(result->outcome, task->objective);
    if (candidate->again) {
        task->winner_failed |= !outcome_has_time(result->outcome->status) &&
                               task->leader_count > 0 &&
                               strcmp(task->leaders[0].candidate->config, candidate->config) == 0;
        leaders_remove(sched, task, candidate->config);
    }
    if (result->outcome->status == OUTCOME_OK) {
        offer_as_reference(sched, candidate);
    }
    if (!task_admits(task, result->outcome)) {
        return;
    }
    task->lowest_cost = fmin(task->lowest_cost, cost);
    const struct leader leader = {candidate,
                                  cost / result->pace,
                                  cost,
                                  result->outcome->time_ns,
                                  outcome_sample_cost_ms(result->outcome),
                                  .rough = result->outcome->sample_count == 1};
    if (!result->is_duplicate || task->leader_count == 0 || task->try_config) {
        leaders_add(sched, task, leader);
    }
    if (task_admitted_trials(task) == 0) {
        audits_take_first_ok(task, leader);
    }
}

void trial_finish(struct scheduler *sched, struct candidate *candidate,
                  const struct trial_result *result)
{
    struct task *task = candidate->task;
    task->faults = 0;
    candidate->state = CANDIDATE_READY;
    if (!audit_failed(task, candidate->config)) { // It may have, while it was measured again.
        task->new_trials += !candidate->again;
        rank(sched, candidate, result);
        record_trial(sched, candidate, result);
        tell_search(sched, candidate, result);
    }
    pipeline_drop(sched, candidate);
}
