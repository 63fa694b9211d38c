// Sorts a task's stored trials into those that stand, those to measure again, and those that the
// present space rules out.
#include <math.h>

#include "base/sandbox/sandbox_policy.h"
#include "daemon/roster/worker_name.h"
#include "daemon/tasks/task_run.h"
#include "schema/records/shortage.h"

enum {
    MOST_WITNESSES = 32 // Wrong trials that are run again to see whether they agree.
};

struct reading {
    struct task_run *task;
    struct task_start *start;
    uint32_t *config;
    struct map winners; // The valid configurations that are ok: those that a slow one may lose to.
    struct map leading; // The leaders' launches.
    bool has_default;
    bool default_is_late;          // It was not among the trials that came before the first ok one.
    struct known_trials witnesses; // Wrong trials that stand.
};

static bool is_valid(const struct reading *reading, const char *json)
{
    const struct space *space = reading->task->problem->space;
    return space_allows_json(space, json, reading->config);
}

static struct known_trial known_from(const struct trial_record *trial)
{
    struct known_trial known = {
        .config = xstrdup(trial->config),
        .stored = true,
        .status = trial->outcome.status,
        .time_ns = trial->outcome.time_ns,
        .metrics = xstrdup(trial->outcome.metrics),
        .run_ms = outcome_sample_cost_ms(&trial->outcome),
        .confirmed = trial->confirmed,
        .incumbent = xstrdup(trial->incumbent),
    };
    if (trial->launch) {
        digest_parse(trial->launch, &known.launch);
    }
    return known;
}

static void add_known(struct known_trials *list, const struct trial_record *trial)
{
    *ARRAY_PUSH(list->items, list->count) = known_from(trial);
}

static bool failed_audit(const struct trial_record *trial)
{
    return trial->outcome.status == OUTCOME_WRONG && trial->audit;
}

static bool read_ranked(void *context, const struct trial_record *trial)
{
    struct reading *reading = context;
    struct known_trials *leaders = &reading->start->leaders;
    if (!is_valid(reading, trial->config)) {
        return true;
    }
    map_put(&reading->winners, trial->config, strlen(trial->config), NULL);
    if (!limits_admit(task_limits(reading->task), &trial->outcome)) {
        add_known(&reading->start->past_limits, trial);
        return true;
    }
    const char *launch = trial->launch ? trial->launch : trial->config;
    if (leaders->count < SCHEDULER_LEADERS &&
        !map_find(&reading->leading, launch, strlen(launch))) {
        map_put(&reading->leading, launch, strlen(launch), NULL);
        add_known(leaders, trial);
    }
    return true;
}

static bool needs_redoing(const struct reading *reading, const struct trial_record *trial)
{
    const struct task_run *task = reading->task;
    enum outcome_status status = trial->outcome.status;
    if (trial->suspect) {
        return true;
    }
    if (failed_audit(trial)) {
        return strcmp(trial->audit, task->audit_terms) != 0;
    }
    if (status == OUTCOME_SLOW) {
        return task->settings->no_cutoff || spec_has_trade_offs(task->source->spec) ||
               !trial->incumbent ||
               !map_find(&reading->winners, trial->incumbent, strlen(trial->incumbent));
    }
    if (status == OUTCOME_OK) { // An earlier release recorded fewer metrics.
        return limits_excess(task_limits(task), &trial->outcome) == INFINITY;
    }
    double limit_s = status == OUTCOME_TIMEOUT ? task->problem->workload.timeout_s
                                               : task->source->spec->build_timeout_s;
    return reading->winners.count == 0 || shortage_is_named(trial->outcome.message) ||
           sandbox_denial_is_named(trial->outcome.message) ||
           (trial->limit_s > 0 && limit_s > trial->limit_s);
}

// True if the spec names a default, and named it after another had come to serve as the reference.
static bool default_overrules(const struct reading *reading)
{
    const struct task_run *task = reading->task;
    return reading->default_is_late && task->problem->workload.reference_is_candidate &&
           cJSON_HasObjectItem(task->source->spec->document, "default");
}

static void move_last_to_front(struct known_trials *queue)
{
    const struct known_trial last = queue->items[queue->count - 1];
    memmove(queue->items + 1, queue->items, (queue->count - 1) * sizeof last);
    queue->items[0] = last;
}

// Only the scheduler knows whether there is a second worker, or one with more memory.
static void keep_failure(struct reading *reading, const struct trial_record *trial)
{
    struct known_trials *failures = &reading->start->failures;
    add_known(failures, trial);
    struct known_trial *known = &failures->items[failures->count - 1];
    const char *backend = reading->task->device.backend;
    known->worker = trial->worker ? worker_name_without_lane(trial->worker, backend) : NULL;
    known->memory_limit = trial->memory_limit;
    known->failed_audit = failed_audit(trial);
}

// Notes what the scheduler must know of a trial that is not measured again.
static void keep_trial(struct reading *reading, const struct trial_record *trial)
{
    struct task_start *start = reading->start;
    enum outcome_status status = trial->outcome.status;
    if (failed_audit(trial)) {
        start->audit_failures++;
    } else if (status == OUTCOME_WRONG && reading->witnesses.count < MOST_WITNESSES) {
        add_known(&reading->witnesses, trial);
    }
    if (trial->launch && !outcome_has_time(status)) {
        keep_failure(reading, trial);
    }
    if (trial->audit && trial_is_audited(trial, reading->task->audit_terms)) {
        add_known(&start->audited, trial);
    }
    if (status == OUTCOME_OK && !start->first_ok.config &&
        limits_admit(task_limits(reading->task), &trial->outcome)) {
        start->first_ok = known_from(trial);
    }
    if (trial->launch && outcome_has_time(status) &&
        start->duplicates.count < SCHEDULER_DUPLICATES / 2) {
        add_known(&start->duplicates, trial);
    }
}

static bool read_in_order(void *context, const struct trial_record *trial)
{
    struct reading *reading = context;
    struct task_run *task = reading->task;
    struct task_start *start = reading->start;
    if (!is_valid(reading, trial->config)) {
        return true;
    }
    size_t size = space_config_size(task->problem->space);
    bool is_default = memcmp(reading->config, task->default_config, size) == 0;
    reading->has_default |= is_default;
    reading->default_is_late |= trial->outcome.status == OUTCOME_OK && !reading->has_default;
    start->counts[trial->outcome.status]++;
    if (needs_redoing(reading, trial) || (is_default && trial->outcome.status == OUTCOME_WRONG &&
                                          !trial->audit && default_overrules(reading))) {
        add_known(&start->queue, trial);
        if (is_default) {
            move_last_to_front(&start->queue);
        }
        search_reserve(task->search, reading->config);
        return true;
    }
    search_tell_result(task->search, reading->config,
                       (struct search_result){trial->outcome.status, trial->cost,
                                              limits_excess(task_limits(task), &trial->outcome)});
    search_charge(task->search, reading->config,
                  task_expense(task, trial->build_ms, trial->outcome.wall_ms));
    keep_trial(reading, trial);
    return true;
}

static bool read_reference_candidate(void *context, const struct task_record *record)
{
    struct reading *reading = context;
    const struct known_trials *leaders = &reading->start->leaders;
    if (record->reference_candidate && is_valid(reading, record->reference_candidate)) {
        reading->start->reference_candidate = xstrdup(record->reference_candidate);
    } else if (leaders->count > 0) {
        reading->start->reference_candidate =
            xstrdup(leaders->items[0].config); // It matched the old one.
    }
    return false;
}

// Only a worker can tell whether wrong outputs agree, and it keeps none from earlier runs. So if
// the task goes on while they might outvote the reference candidate, the wrong trials run again.
static void recall_witnesses(struct reading *reading)
{
    const struct task_run *task = reading->task;
    struct task_start *start = reading->start;
    uint64_t trials = outcome_counts_total(start->counts);
    uint64_t differing = start->counts[OUTCOME_WRONG] - start->audit_failures;
    uint64_t matching = start->counts[OUTCOME_OK] + start->audit_failures;
    uint64_t budget = task->settings->trials;
    if (!reading->start->reference_candidate || differing < matching ||
        (budget && trials >= budget) || (double)trials >= task->space_size) {
        return;
    }
    for (size_t i = 0; i < reading->witnesses.count; i++) {
        *ARRAY_PUSH(start->queue.items, start->queue.count) = reading->witnesses.items[i];
    }
    reading->witnesses.count = 0;
}

static void clear_known(struct known_trials *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].config);
        free(list->items[i].incumbent);
        free(list->items[i].worker);
        free(list->items[i].metrics);
    }
    free(list->items);
}

static void queue_default_first(struct task_run *task, struct known_trials *queue)
{
    ARRAY_PUSH(queue->items, queue->count)->config =
        space_config_json(task->problem->space, task->default_config);
    move_last_to_front(queue);
    search_reserve(task->search, task->default_config);
}

bool task_resume(struct task_run *task, struct store *store, struct error *err)
{
    struct reading reading = {task, &task->start, .config = space_config_new(task->problem->space)};
    const struct task_filter filter = {.id = task->store_id};
    bool ok = store_each_trial(store, filter.id, TRIALS_BY_RANK, read_ranked, &reading, err) &&
              store_each_trial(store, filter.id, TRIALS_BY_ARRIVAL, read_in_order, &reading, err) &&
              (!task->problem->workload.reference_is_candidate ||
               store_each_task(store, &filter, read_reference_candidate, &reading, err));
    if (ok && !reading.has_default) {
        queue_default_first(task, &task->start.queue);
    }
    if (default_overrules(&reading)) {
        task->start.new_default = space_config_json(task->problem->space, task->default_config);
    }
    recall_witnesses(&reading);
    clear_known(&reading.witnesses);
    map_clear(&reading.winners, NULL);
    map_clear(&reading.leading, NULL);
    free(reading.config);
    return ok;
}

void task_start_clear(struct task_start *start)
{
    clear_known(&start->queue);
    clear_known(&start->leaders);
    clear_known(&start->duplicates);
    clear_known(&start->audited);
    clear_known(&start->past_limits);
    clear_known(&start->failures);
    free(start->first_ok.config);
    free(start->first_ok.incumbent);
    free(start->first_ok.metrics);
    free(start->reference_candidate);
    free(start->new_default);
    *start = (struct task_start){0};
}
