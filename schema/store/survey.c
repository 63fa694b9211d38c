#include "schema/store/survey.h"

#include "schema/store/query.h"

// Appends each value of the member `name` of `task`, by steps through an index, which never goes
// backwards unless it is damaged.
static bool read_names(struct store *store, const char *next, struct task_record *task,
                       const char **name, struct strings *out, struct error *err)
{
    bool ok = true;
    for (bool found = true; ok && found;) {
        const char *last = *name;
        struct sql_query query = query_start(store, next, task_fields, task);
        if ((found = query_next(&query, task))) {
            query.status = last && strcmp(*name, last) <= 0 ? SQLITE_CORRUPT : query.status;
            strings_add(out, *name);
            *name = out->items[out->count - 1];
        }
        ok = query_end(&query, err);
    }
    return ok;
}

bool store_kernels(struct store *store, struct strings *out, struct error *err)
{
    struct task_record task = {0};
    return read_names(store, "next_kernel", &task, &task.kernel, out, err);
}

bool store_devices(struct store *store, const char *kernel, struct task_records *out,
                   struct error *err)
{
    struct task_record task = {.kernel = kernel};
    struct strings devices = {0};
    bool ok = read_names(store, "next_device", &task, &task.device, &devices, err);
    for (size_t i = 0; ok && i < devices.count; i++) {
        struct task_record last;
        task.device = devices.items[i];
        ok = query_task(store, "device_last_run", &task, &last, err);
        if (last.device) { // Outside a group, it may have been pruned meanwhile.
            *ARRAY_PUSH(out->items, out->count) = last;
        }
    }
    strings_clear(&devices);
    return ok;
}

bool store_shapes(struct store *store, const struct task_filter *filter, struct strings *out,
                  struct error *err)
{
    struct task_record task = {
        .kernel = filter->kernel, .device = filter->device, .version = filter->version};
    struct sql_query query = query_start(store, "shapes", task_fields, &task);
    while (query_next(&query, &task)) {
        strings_add(out, task.shape);
    }
    return query_end(&query, err);
}

static bool each_task(struct store *store, const char *name, const struct task_record *key,
                      task_visitor *visit, void *context, struct error *err)
{
    struct task_record task = {0};
    struct sql_query query = query_start(store, name, task_fields, key);
    while (query_next(&query, &task) && visit(context, &task)) {
    }
    return query_end(&query, err);
}

bool store_each_outline(struct store *store, const struct task_filter *filter, task_visitor *visit,
                        void *context, struct error *err)
{
    const struct task_record key = {
        .kernel = filter->kernel, .shape = filter->shape, .device = filter->device};
    return each_task(store, "task_outlines", &key, visit, context, err);
}

bool store_each_measured_task(struct store *store, const char *kernel, task_visitor *visit,
                              void *context, struct error *err)
{
    const struct task_record key = {.kernel = kernel};
    return each_task(store, "tasks_measured", &key, visit, context, err);
}

bool store_each_task_measured_since(struct store *store, int64_t trial, task_visitor *visit,
                                    void *context, struct error *err)
{
    const struct task_record key = {.id = trial};
    return each_task(store, "tasks_measured_since", &key, visit, context, err);
}

bool store_last_trial(struct store *store, int64_t *id, struct error *err)
{
    int status = query_integer(store, "last_trial", id);
    return status == SQLITE_OK || store_fail(store, status, err);
}

static const struct store_field count_fields[] = {
    FIELD(trial_counts, task, FIELD_INTEGER),
    FIELD(trial_counts, trials, FIELD_INTEGER),
    FIELD(trial_counts, ok, FIELD_INTEGER),
    {0},
};

bool store_count_trials(struct store *store, struct trial_counts *counts, struct error *err)
{
    struct sql_query query = query_start(store, "trial_counts", count_fields, counts);
    query_next(&query, counts);
    return query_end(&query, err);
}

bool store_revision(struct store *store, int64_t *out, struct error *err)
{
    int status = query_integer(store, "data_version", out);
    return status == SQLITE_OK || store_fail(store, status, err);
}

static bool was_migrated(struct store *store)
{
    int64_t format = 0;
    return store->old_format && (query_integer(store, "user_version", &format) != SQLITE_OK ||
                                 format != store->old_format);
}

bool store_is_outdated(struct store *store)
{
    struct stat now;
    if (stat(store->path, &now) != 0 || now.st_ino != store->opened.st_ino ||
        now.st_dev != store->opened.st_dev) {
        return true;
    }
    return (store->is_copy && recovery_is_outdated(store, &now)) || was_migrated(store);
}
