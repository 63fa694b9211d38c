#include <math.h>

#include "base/clock.h"
#include "schema/store/query.h"
#include "schema/store/transfer.h"

bool store_task_add(struct store *store, struct task_record *task, struct error *err)
{
    if (!query_run(store, "spec_add", task_fields, task, err) ||
        !query_run(store, "task_add", task_fields, task, err)) {
        return false;
    }
    task->id = sqlite3_last_insert_rowid(store->db);
    return true;
}

bool store_task_describe(struct store *store, const struct task_record *task, struct error *err)
{
    return query_run(store, "spec_add", task_fields, task, err) &&
           query_run(store, "task_describe", task_fields, task, err);
}

// It is dated now, or just after the kernel's latest date if the clock is behind that.
static bool open_task(struct store *store, struct task_record *task, bool fresh,
                      struct task_record *newest, struct error *err)
{
    struct task_record latest;
    if (!query_task(store, "task_latest_date", task, &latest, err) ||
        !query_task(store, "task_newest_generation", task, newest, err)) {
        return false;
    }
    task->opened_at = fmax(clock_date(), nextafter(latest.opened_at, INFINITY));
    task->id = fresh ? 0 : newest->id;
    task->generation = newest->generation + (fresh && newest->id);
    task->doubted = !fresh && newest->doubted;
    return task->id ? store_task_describe(store, task, err) : store_task_add(store, task, err);
}

bool store_task_open(struct store *store, struct task_record *task, bool fresh,
                     char **reference_candidate, struct error *err)
{
    struct task_record newest = {0};
    bool ok = store_begin(store, err) &&
              store_end(store, open_task(store, task, fresh, &newest, err), err);
    *reference_candidate = ok && !fresh ? xstrdup(newest.reference_candidate) : NULL;
    task_record_clear(&newest);
    return ok;
}

bool store_task_import(struct store *store, struct task_record *task, struct error *err)
{
    if (!store_begin(store, err)) {
        return false;
    }
    struct task_record known;
    bool ok = query_task(store, "task_newest_generation", task, &known, err);
    task->id = known.id;
    task_record_clear(&known);
    return store_end(store, ok && (task->id || store_task_add(store, task, err)), err);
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

bool store_each_task(struct store *store, const struct task_filter *filter, task_visitor *visit,
                     void *context, struct error *err)
{
    const struct task_filter wanted = filter ? *filter : (struct task_filter){0};
    struct task_record task = {.id = wanted.id, .kernel = wanted.kernel, .shape = wanted.shape};
    struct sql_query query = query_start(store, narrowest_query(&task), task_fields, &task);
    while (query_next(&query, &task)) {
        if (accepts(wanted.kernel, task.kernel) && accepts(wanted.version, task.version) &&
            accepts(wanted.shape, task.shape) && accepts(wanted.device, task.device) &&
            !visit(context, &task)) {
            break;
        }
    }
    return query_end(&query, err);
}
