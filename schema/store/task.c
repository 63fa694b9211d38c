#include <math.h>

#include "base/clock.h"
#include "schema/store/query.h"
#include "schema/store/transfer.h"

const struct store_field task_fields[] = {
    FIELD(task_record, id, FIELD_INTEGER),
    FIELD(task_record, kernel, FIELD_KEY),
    FIELD(task_record, version, FIELD_KEY),
    FIELD(task_record, shape, FIELD_KEY),
    FIELD(task_record, device, FIELD_KEY),
    FIELD(task_record, compiler, FIELD_KEY),
    FIELD(task_record, device_json, FIELD_TEXT),
    FIELD(task_record, backend, FIELD_TEXT),
    FIELD(task_record, macro_prefix, FIELD_TEXT),
    FIELD(task_record, default_config, FIELD_TEXT),
    FIELD(task_record, reference_candidate, FIELD_TEXT),
    FIELD(task_record, flops, FIELD_REAL),
    FIELD(task_record, generation, FIELD_INTEGER),
    FIELD(task_record, doubted, FIELD_BOOL),
    FIELD(task_record, opened_at, FIELD_REAL),
    FIELD(task_record, spec, FIELD_TEXT),
    {"objective", FIELD_TEXT, offsetof(struct task_record, objective.name)},
    {"maximize", FIELD_BOOL, offsetof(struct task_record, objective.maximize)},
    FIELD(task_record, origin, FIELD_TEXT),
    FIELD(task_record, details, FIELD_TEXT),
    FIELD(task_record, superseded, FIELD_BOOL),
    FIELD(task_record, finished, FIELD_BOOL),
    FIELD(task_record, has_results, FIELD_BOOL),
    {0},
};

bool store_task_add(struct store *store, struct task_record *task, struct error *err)
{
    if (!query_run(store, "spec_add", task_fields, task, err) ||
        !query_run(store, "task_add", task_fields, task, err)) {
        return false;
    }
    task->id = sqlite3_last_insert_rowid(store->db);
    return true;
}

// Sets id, generation and doubted, all to 0 if there is no such task.
static bool find_newest(struct store *store, struct task_record *task, char **reference_candidate,
                        struct error *err)
{
    struct task_record found = {0};
    struct query query = query_start(store, "task_newest_generation", task_fields, task);
    query_next(&query, &found);
    task->id = found.id;
    task->generation = found.generation;
    task->doubted = found.doubted;
    if (reference_candidate) {
        *reference_candidate = xstrdup(found.reference_candidate);
    }
    return query_end(&query, err);
}

// Now, or just after the kernel's latest date if the clock is behind that.
static bool take_date(struct store *store, struct task_record *task, struct error *err)
{
    struct task_record latest = {0};
    struct query query = query_start(store, "task_latest_date", task_fields, task);
    query_next(&query, &latest);
    task->opened_at = fmax(clock_date(), nextafter(latest.opened_at, INFINITY));
    return query_end(&query, err);
}

static bool open_task(struct store *store, struct task_record *task, bool fresh,
                      char **reference_candidate, struct error *err)
{
    if (!take_date(store, task, err) ||
        !find_newest(store, task, fresh ? NULL : reference_candidate, err)) {
        return false;
    }
    if (task->id && !fresh) {
        return query_run(store, "spec_add", task_fields, task, err) &&
               query_run(store, "task_describe", task_fields, task, err);
    }
    task->generation += task->id != 0;
    task->id = 0;
    task->doubted = false;
    return store_task_add(store, task, err);
}

bool store_task_open(struct store *store, struct task_record *task, bool fresh,
                     char **reference_candidate, struct error *err)
{
    *reference_candidate = NULL;
    if (!store_begin(store, err) ||
        !store_end(store, open_task(store, task, fresh, reference_candidate, err), err)) {
        xstrset(reference_candidate, NULL);
        return false;
    }
    return true;
}

bool store_task_import(struct store *store, struct task_record *task, struct error *err)
{
    return store_begin(store, err) && store_end(store,
                                                find_newest(store, task, NULL, err) &&
                                                    (task->id || store_task_add(store, task, err)),
                                                err);
}

bool store_task_judge(struct store *store, int64_t task, const char *reference_candidate,
                      bool doubted, struct error *err)
{
    const struct task_record verdict = {
        .id = task, .reference_candidate = reference_candidate, .doubted = doubted};
    return query_run(store, "task_judge", task_fields, &verdict, err);
}

bool store_task_finish(struct store *store, int64_t task, struct error *err)
{
    return query_run(store, "task_finish", task_fields, &(struct task_record){.id = task}, err);
}

static bool accepts(const char *wanted, const char *value)
{
    return !wanted || strcmp(wanted, value) == 0;
}

// Each uses an index for part of the filter.
static const char *narrowest_query(const struct task_record *wanted)
{
    if (wanted->id) {
        return "tasks_by_id";
    }
    if (wanted->kernel) {
        return wanted->shape ? "tasks_by_shape" : "tasks_by_kernel";
    }
    return "tasks";
}

bool store_each_task(struct store *store, const struct task_filter *filter,
                     bool (*visit)(void *context, const struct task_record *task), void *context,
                     struct error *err)
{
    const struct task_filter wanted = filter ? *filter : (struct task_filter){0};
    struct task_record task = {.id = wanted.id, .kernel = wanted.kernel, .shape = wanted.shape};
    struct query query = query_start(store, narrowest_query(&task), task_fields, &task);
    while (query_next(&query, &task)) {
        if (accepts(wanted.kernel, task.kernel) && accepts(wanted.version, task.version) &&
            accepts(wanted.shape, task.shape) && accepts(wanted.device, task.device) &&
            !visit(context, &task)) {
            break;
        }
    }
    return query_end(&query, err);
}
