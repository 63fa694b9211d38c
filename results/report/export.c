#include "results/report/export.h"

#include "base/map.h"
#include "space/spec/secrets.h"

enum {
    MOST_LISTED = 10
};

struct exporter {
    const struct export_request *request;
    struct task_records tasks;
    struct strings audit_terms; // For each. Empty if they are unknown, or there is no audit.
    struct map index_by_id;
    size_t left_out;

    void *writer_state;
    struct text line; // The last result, as it was written.
    bool is_surveying;
    struct original original;
    struct redaction redaction;
    bool failed;
    struct error *err;
};

static bool choose_task(void *context, const struct stored_task *stored, struct error *err)
{
    (void)err;
    struct exporter *exporter = context;
    const struct task_record *task = stored->task;
    const struct format *origin = exporter->request->format->only_from;
    if (!stored_task_passes(stored, &exporter->request->filter)) {
        return true;
    }
    if (origin && (!task->origin || strcmp(task->origin, origin->name) != 0)) {
        exporter->left_out++;
        return true;
    }
    map_put(&exporter->index_by_id, &task->id, sizeof task->id, NULL)->number =
        exporter->tasks.count;
    strings_add(&exporter->audit_terms, stored->audit_terms ? stored->audit_terms : "");
    *ARRAY_PUSH(exporter->tasks.items, exporter->tasks.count) = task_record_copy(task);
    return true;
}

static bool explain_none(const struct exporter *exporter, struct error *err)
{
    if (exporter->left_out) {
        return error_input(err,
                           "only results imported from %s can be written in its format, and "
                           "these were not; try t4 or csv",
                           exporter->request->format->only_from->title);
    }
    const struct stored_task_filter *filter = &exporter->request->filter;
    bool narrowed = filter->id || filter->device || filter->shape.count;
    return error_input(err, "there are no %sresults %s", filter->with_history ? "" : "current ",
                       narrowed ? "that match --shape, --device or --task" : "to export");
}

static bool explain_many(const struct exporter *exporter, struct error *err)
{
    error_set(err, ERROR_INPUT,
              "a %s file holds one task, and there are %zu; choose with NAME, --shape, --device or "
              "--task:",
              exporter->request->format->name, exporter->tasks.count);
    for (size_t i = 0; i < exporter->tasks.count && i < MOST_LISTED; i++) {
        const struct task_record *task = &exporter->tasks.items[i];
        error_append(err, "\n  --task %lld  %.60s on %.60s, %.220s", (long long)task->id,
                     task->kernel, task->device, task->shape);
    }
    error_append(err, "%s",
                 exporter->tasks.count > MOST_LISTED ? "\n  ... (--format csv lists all)" : "");
    return false;
}

static bool choose_tasks(struct exporter *exporter, struct store *store, struct error *err)
{
    if (!stored_tasks_each(store, &exporter->request->subject, choose_task, exporter, err)) {
        // An unknown name is bad input, since this is no lookup.
        err->kind = err->kind == ERROR_NO_ANSWER ? ERROR_INPUT : err->kind;
        return false;
    }
    return (exporter->tasks.count > 0 || explain_none(exporter, err)) &&
           (exporter->tasks.count == 1 || !exporter->request->format->holds_one_task ||
            explain_many(exporter, err));
}

static bool write_result(struct exporter *exporter, struct exported_result *result)
{
    const struct export_request *request = exporter->request;
    if (result->task->origin && request->format->needs_originals) {
        result->original = &exporter->original;
        exporter->failed =
            !original_read(&exporter->original, result->task, result->trial, exporter->err);
    }
    if (!exporter->failed) {
        result->is_first = exporter->line.length == 0;
        exporter->line.length = 0;
        request->format->write(exporter->writer_state, result, &exporter->line);
        fwrite(exporter->line.data, 1, exporter->line.length, request->out);
    }
    return !exporter->failed && !ferror(request->out);
}

static bool pass_trial(void *context, const struct trial_record *trial)
{
    struct exporter *exporter = context;
    const struct writer_ops *format = exporter->request->format;
    const union map_value *index =
        map_find(&exporter->index_by_id, &trial->task, sizeof trial->task);
    if (!index) {
        return true;
    }
    struct trial_record masked = *trial; // Earlier releases stored messages as they came.
    struct exported_result result = {.task = &exporter->tasks.items[index->number],
                                     .trial = &masked};
    if (trial->outcome.message && !result.task->origin) {
        redaction_set(&exporter->redaction, result.task->spec);
        masked.outcome.message = redaction_mask(&exporter->redaction, trial->outcome.message);
    }
    result.audited =
        trial->audit && trial_is_audited(trial, exporter->audit_terms.items[index->number]);
    if (exporter->is_surveying) {
        format->survey(exporter->writer_state, &result);
        return true;
    }
    return write_result(exporter, &result);
}

// One pass over the chosen tasks' results, in the order that they arrived.
static bool pass_trials(struct exporter *exporter, struct store *store, bool is_surveying)
{
    exporter->is_surveying = is_surveying;
    int64_t only = exporter->tasks.count == 1 ? exporter->tasks.items[0].id : 0;
    return store_each_trial(store, only, TRIALS_BY_ARRIVAL, pass_trial, exporter, exporter->err) &&
           !exporter->failed;
}

static void exporter_clear(struct exporter *exporter)
{
    if (exporter->request->format->clear) {
        exporter->request->format->clear(exporter->writer_state);
    }
    free(exporter->writer_state);
    text_clear(&exporter->line);
    task_records_clear(&exporter->tasks);
    strings_clear(&exporter->audit_terms);
    map_clear(&exporter->index_by_id, NULL);
    original_clear(&exporter->original);
    redaction_clear(&exporter->redaction);
}

bool export_write(struct store *store, const struct export_request *request, size_t *left_out,
                  struct error *err)
{
    const struct writer_ops *format = request->format;
    struct exporter exporter = {request, .writer_state = xcalloc(1, format->state_size),
                                .err = err};
    bool ok = store_begin(store, err) && choose_tasks(&exporter, store, err) &&
              (!format->survey || pass_trials(&exporter, store, true)) &&
              pass_trials(&exporter, store, false);
    if (format->ending && exporter.line.length > 0) {
        fputs(format->ending, request->out);
    }
    *left_out = exporter.left_out;
    exporter_clear(&exporter);
    return ok && store_commit(store, err);
}
