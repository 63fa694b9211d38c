// Writes a task's results to the store, and shows them to clients once they are committed.
#include "base/clock.h"
#include "daemon/tasks/task_run.h"

// One write. It owns the strings of `trial`.
struct entry {
    struct task_run *task;
    struct trial_record trial;
    struct digest_hex launch;
    struct task_progress progress;
    bool is_trial;
    bool is_gain; // The trial is the best so far, which someone may be waiting to see.
    struct settle_action settle;
    bool doubted;
    bool failures_only;
};

static void show_trial(const struct entry *entry)
{
    struct task_run *task = entry->task;
    memcpy(task_run_status(task)->counts, entry->progress.counts, sizeof entry->progress.counts);
    task_show_best(task, entry->progress.best_config, entry->progress.best_cost);
    task->services->trial_counts[entry->trial.outcome.status] +=
        !entry->trial.confirmed || entry->trial.outcome.status != OUTCOME_OK;
    task_report(task, entry->is_gain ? TASK_IMPROVED : TASK_RECORDED);
}

static void finish_entry(void *context, const struct error *err)
{
    struct entry *entry = context;
    if (err) {
        log_error(entry->task->services->log, "a result was not stored: %s", err->message);
    } else if (entry->is_trial) {
        show_trial(entry);
    }
    free((char *)entry->trial.config);
    free((char *)entry->trial.incumbent);
    free((char *)entry->trial.worker);
    free((char *)entry->trial.assumptions);
    outcome_clear(&entry->trial.outcome);
    free(entry->progress.best_config);
    task_run_release(entry->task);
    free(entry);
}

// The caller fills it in at once, and it is written at the next flush.
static struct entry *entry_new(struct task_run *task,
                               bool (*write)(struct store *, void *, struct error *))
{
    struct entry *entry = xcalloc(1, sizeof *entry);
    entry->task = task;
    entry->trial.task = task->store_id;
    task->holders++;
    storage_write(task->services->storage, (struct storage_work){write, finish_entry, entry});
    return entry;
}

static bool write_trial(struct store *store, void *context, struct error *err)
{
    return store_trial_put(store, &((struct entry *)context)->trial, err);
}

static double limit_that_was_hit(const struct task_run *task, const struct artifact *artifact,
                                 enum outcome_status status)
{
    for (; artifact; artifact = artifact->next_shape) {
        if (artifact->build.status == BUILD_TIMEOUT) {
            return task->source->spec->build_timeout_s;
        }
    }
    return status == OUTCOME_TIMEOUT ? task->problem->workload.timeout_s : 0;
}

static void record_try(struct task_run *task, const char *config, struct outcome outcome)
{
    if (strcmp(task->try_config, config) == 0) {
        task->settings->observer->try_ran(task->settings->context, &outcome);
        uint64_t *counts = task_run_status(task)->counts;
        counts[OUTCOME_OK] = 0; // It may have been, until its audit.
        counts[outcome.status]++;
    }
    outcome_clear(&outcome);
}

void act_record(struct task_run *task, const struct record_action *action)
{
    struct outcome outcome = outcome_copy(&action->outcome);
    char *message = task_mask(task, outcome.message);
    outcome_set_message(&outcome, message); // It may have grown too long.
    free(message);
    if (task->try_config) {
        record_try(task, action->candidate.config, outcome);
        return;
    }
    const struct artifact *artifact = artifact_find(task, action->candidate.id);
    struct digest launch;
    bool is_built = artifact_identify(artifact, &launch);
    struct entry *entry = entry_new(task, write_trial);
    entry->is_trial = true;
    entry->launch = digest_hex(&launch);
    entry->progress = action->progress;
    entry->progress.best_config = xstrdup(action->progress.best_config);
    entry->is_gain = !action->confirmed && action->progress.best_config &&
                     strcmp(action->progress.best_config, action->candidate.config) == 0;
    entry->trial = (struct trial_record){
        .task = task->store_id,
        .config = xstrdup(action->candidate.config),
        .outcome = outcome,
        .objective = spec_objective(task->source->spec),
        .confirmed = action->confirmed,
        .incumbent = xstrdup(action->incumbent),
        .limit_s = limit_that_was_hit(task, artifact, action->outcome.status),
        .memory_limit = action->memory_limit,
        .launch = is_built ? entry->launch.text : NULL,
        .worker = xstrdup(roster_name(task->tasks->roster, action->worker)),
        .build_ms = artifact->build.took_ms,
        .measured_at = clock_date(),
        .audit = action->failed_audit ? task->audit_terms : NULL,
    };
    if (entry->is_gain) {
        storage_flush(task->services->storage);
    }
}

static bool write_pass(struct store *store, void *context, struct error *err)
{
    const struct entry *entry = context;
    return store_trial_audit(store, entry->trial.task, entry->trial.config,
                             entry->task->audit_terms, entry->trial.assumptions, err);
}

void act_audited(struct task_run *task, const struct audited_action *action)
{
    if (task->try_config) {
        struct task_status *status = task_run_status(task);
        audit_findings_clear(&status->audit);
        status->audit = audit_findings_copy(action->findings);
        status->audited = true;
    } else if (action->passed) {
        struct entry *entry = entry_new(task, write_pass);
        entry->trial.config = xstrdup(action->config);
        entry->trial.assumptions = xstrdup(action->findings->assumptions);
    } else {
        task_note(task, "%s: the best so far failed the audit, so the next best takes its place",
                  task->source->spec->name);
    }
}

static bool write_settlement(struct store *store, void *context, struct error *err)
{
    const struct entry *entry = context;
    return store_task_settle(store, entry->trial.task, entry->settle.from_cost,
                             entry->settle.winner_cost, err) &&
           (!entry->trial.config || store_trial_rank(store, entry->trial.task, entry->trial.config,
                                                     entry->settle.winner_cost, err));
}

void act_settle(struct task_run *task, struct settle_action settle)
{
    struct entry *entry = entry_new(task, write_settlement);
    entry->settle = settle;
    entry->trial.config = xstrdup(settle.pruned);
}

static bool write_judgement(struct store *store, void *context, struct error *err)
{
    const struct entry *entry = context;
    return store_task_judge(store, entry->trial.task, entry->trial.config, entry->doubted, err);
}

void task_record_judgement(struct task_run *task, const char *reference_candidate, bool doubted)
{
    if (!task->try_config) {
        struct entry *entry = entry_new(task, write_judgement);
        entry->trial.config = xstrdup(reference_candidate);
        entry->doubted = doubted;
    }
}

void act_note(struct task_run *task, const char *text)
{
    char *masked = task_mask(task, text);
    if (masked && task_note(task, "%s", masked)) {
        log_warning(task->services->log, "job %lld: %s", (long long)task->settings->job, masked);
    }
    free(masked);
}

static bool write_distrust(struct store *store, void *context, struct error *err)
{
    const struct entry *entry = context;
    return store_worker_distrust(store, entry->trial.task, entry->trial.worker,
                                 entry->failures_only, err);
}

void act_distrust(struct task_run *task, const struct distrust_action *action)
{
    const char *worker = roster_name(task->tasks->roster, action->worker);
    act_note(task, action->note);
    if (worker && !task->try_config) {
        struct entry *entry = entry_new(task, write_distrust);
        entry->trial.worker = xstrdup(worker);
        entry->failures_only = action->failures_only;
    }
}

static bool write_finish(struct store *store, void *context, struct error *err)
{
    return store_task_finish(store, ((struct entry *)context)->trial.task, err);
}

void act_end(struct task_run *task, struct end_action end)
{
    if (end.ending == ENDING_DONE && !task->try_config) {
        entry_new(task, write_finish);
    }
    char *text = task_mask(task, end.text);
    bool failed = end.ending == ENDING_FAILED || end.ending == ENDING_DOUBTED;
    if (end.ending == ENDING_DOUBTED || end.ending == ENDING_OVERRULED) {
        task_record_judgement(task, NULL, true);
    }
    if (ending_restarts(end.ending)) {
        if (text) {
            task_note(task, "%s: %s", task->source->spec->name, text);
        }
        task_run_end(task, NULL, NULL);
    } else if (end.ending == ENDING_DONE && task->reduced_ending) {
        task_run_end(task, task->reduced_ending, NULL);
    } else {
        task_run_end(task, failed ? "it failed" : text, failed ? text : NULL);
    }
    free(text);
}
