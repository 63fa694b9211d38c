#include "client/results.h"

#include "client/submission.h"
#include "results/lookup/lookup.h"

// Trials are noted by their configurations, since the list moves as it grows.
struct task_reader {
    struct task_result *result;
    const char *terms; // Of its audits.
    uint32_t *config;
    char *description; // Of its device.
    bool doubted;
    char *default_config;
    char *winner;
    char *unaudited;
    char *rejected;
    double rejected_cost;
};

static bool read_task(void *context, const struct task_record *record)
{
    struct task_reader *reader = context;
    struct task_result *result = reader->result;
    if (!result->spec) {
        result->spec = result->stored_spec = lookup_stored_spec(record->spec, record->kernel);
    }
    reader->default_config = xstrdup(record->default_config);
    reader->description = xstrdup(record->device_json);
    reader->doubted = record->doubted;
    result->flops = record->flops;
    return false;
}

static bool read_winner(void *context, const struct trial_record *trial)
{
    struct task_reader *reader = context;
    if (reader->doubted || !limits_admit(task_result_limits(reader->result), &trial->outcome) ||
        !space_allows_json(reader->result->space, trial->config, reader->config)) {
        return true;
    }
    if (trial_is_audited(trial, reader->terms)) {
        reader->winner = xstrdup(trial->config);
        reader->result->assumptions = xstrdup(trial->assumptions);
    } else if (!reader->unaudited) {
        reader->unaudited = xstrdup(trial->config);
    }
    return !reader->winner;
}

static bool read_trial(void *context, const struct trial_record *trial)
{
    struct task_reader *reader = context;
    struct task_result *result = reader->result;
    const struct outcome *outcome = &trial->outcome;
    if (!space_allows_json(result->space, trial->config, reader->config)) {
        return true;
    }
    *ARRAY_PUSH(result->trials, result->trial_count) =
        (struct task_trial){xstrdup(trial->config), outcome_copy(outcome), trial->audit != NULL};
    if (outcome->status == OUTCOME_WRONG && trial->audit &&
        strcmp(trial->audit, reader->terms) == 0 && outcome->sample_count > 0 &&
        (!reader->rejected || outcome->samples[0] < reader->rejected_cost)) {
        xstrset(&reader->rejected, trial->config);
        reader->rejected_cost = outcome->samples[0];
    }
    return true;
}

// Frees `config`, which may be null.
static const struct task_trial *find_trial(const struct task_result *result, char *config)
{
    const struct task_trial *found = NULL;
    for (size_t i = 0; config && !found && i < result->trial_count; i++) {
        found = strcmp(result->trials[i].config, config) == 0 ? &result->trials[i] : NULL;
    }
    free(config);
    return found;
}

static bool read_result(struct store *store, struct task_result *result, struct error *err)
{
    const struct task_status *task = result->status;
    struct task_reader reader = {result, .terms = task->audit_terms ? task->audit_terms : ""};
    bool ok =
        shape_from_json(&result->shape, task->shape, err) &&
        store_each_task(store, &(struct task_filter){.id = task->id}, read_task, &reader, err) &&
        (result->spec || error_failed(err, "the store has lost the spec of %s", task->kernel)) &&
        (result->space =
             lookup_space(result->spec, NULL, &result->shape, reader.description, err)) &&
        (reader.config = space_config_new(result->space)) &&
        store_each_winner_first(store, task->id, reader.terms, read_winner, &reader, err) &&
        store_each_trial(store, task->id, TRIALS_BY_ARRIVAL, read_trial, &reader, err);
    result->winner = find_trial(result, reader.winner);
    result->unaudited = find_trial(result, reader.unaudited);
    result->baseline = find_trial(result, reader.default_config);
    result->rejected = find_trial(result, reader.rejected);
    if (result->winner && reader.rejected_cost > 0 && !task->objective.name) {
        result->rejected_gain = result->winner->outcome.time_ns / reader.rejected_cost;
    }
    free(reader.config);
    free(reader.description);
    return ok;
}

struct strings job_kernels(const struct job_status *job)
{
    struct strings kernels = {0};
    for (size_t i = 0; i < job->task_count; i++) {
        const char *kernel = job->tasks[i].kernel;
        if (kernel && !strings_contain(&kernels, kernel)) {
            strings_add(&kernels, kernel);
        }
    }
    return kernels;
}

bool client_results(struct client *client, const struct submission *submission,
                    const struct job_status *job, struct job_results *out, struct error *err)
{
    *out = (struct job_results){0};
    if (job->task_count == 0) {
        return true;
    }
    struct strings kernels = job_kernels(job);
    struct store *store = client_open_store(client, kernels.items, kernels.count, false, err);
    bool ok = store != NULL;
    for (size_t i = 0; ok && i < job->task_count; i++) {
        const struct task_status *task = &job->tasks[i];
        bool is_ours = submission && task->spec < submission->spec_count;
        const struct spec *spec = is_ours ? submission->specs[task->spec].spec : NULL;
        if (task->id) {
            struct task_result *result = ARRAY_PUSH(out->tasks, out->count);
            *result = (struct task_result){task, .spec = spec};
            ok = read_result(store, result, err);
        }
    }
    store_close(store);
    strings_clear(&kernels);
    return ok;
}

void job_results_clear(struct job_results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        struct task_result *task = &results->tasks[i];
        for (size_t trial = 0; trial < task->trial_count; trial++) {
            free(task->trials[trial].config);
            outcome_clear(&task->trials[trial].outcome);
        }
        free(task->trials);
        free(task->assumptions);
        space_free(task->space);
        shape_clear(&task->shape);
        spec_free(task->stored_spec);
    }
    free(results->tasks);
    *results = (struct job_results){0};
}

char *task_result_words(const struct task_result *task, const struct task_trial *trial)
{
    uint32_t *config = space_config_new(task->space);
    space_config_parse(task->space, trial->config, config);
    char *words = space_config_line(task->space, config);
    free(config);
    return words;
}
