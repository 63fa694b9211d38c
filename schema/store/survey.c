#include "schema/store/survey.h"

#include "schema/store/query.h"

// Steps through an index, which never goes backwards unless it is damaged.
static bool step_to(struct query *query, struct task_record *task, const char *const *key)
{
    const char *from = *key;
    if (query_next(query, task) && strcmp(*key, from) < 0) {
        query->status = SQLITE_CORRUPT;
    }
    return query->status == SQLITE_ROW;
}

// The least string that is greater.
static char *successor(const char *string)
{
    return xformat("%s\1", string);
}

bool store_kernels(struct store *store, struct strings *out, struct error *err)
{
    bool ok = true;
    for (char *from = xstrdup(""); from;) {
        struct task_record task = {.kernel = from};
        struct query query = query_start(store, "next_kernel", task_fields, &task);
        char *next = NULL;
        if (step_to(&query, &task, &task.kernel)) {
            strings_add(out, task.kernel);
            next = successor(task.kernel);
        }
        ok = query_end(&query, err);
        free(from);
        from = next;
    }
    return ok;
}

static bool visit_last_run(struct store *store, const struct task_record *device,
                           void (*visit)(void *context, const struct task_record *last),
                           void *context, struct error *err)
{
    struct task_record task = *device;
    struct query query = query_start(store, "device_last_run", task_fields, &task);
    if (query_next(&query, &task)) {
        visit(context, &task);
    }
    return query_end(&query, err);
}

bool store_each_device(struct store *store, const char *kernel,
                       void (*visit)(void *context, const struct task_record *last), void *context,
                       struct error *err)
{
    bool ok = true;
    for (char *from = xstrdup(""); from;) {
        struct task_record task = {.kernel = kernel, .device = from};
        struct query query = query_start(store, "next_device", task_fields, &task);
        bool found = step_to(&query, &task, &task.device);
        ok = !found || visit_last_run(store, &task, visit, context, err);
        char *next = found && ok ? successor(task.device) : NULL;
        ok = query_end(&query, err) && ok;
        free(from);
        from = next;
    }
    return ok;
}

bool store_shapes(struct store *store, const struct task_filter *filter, struct strings *out,
                  struct error *err)
{
    struct task_record task = {
        .kernel = filter->kernel, .device = filter->device, .version = filter->version};
    struct query query = query_start(store, "shapes", task_fields, &task);
    while (query_next(&query, &task)) {
        strings_add(out, task.shape);
    }
    return query_end(&query, err);
}

bool store_each_outline(struct store *store, const struct task_filter *filter,
                        void (*visit)(void *context, const struct task_record *task), void *context,
                        struct error *err)
{
    struct task_record task = {
        .kernel = filter->kernel, .shape = filter->shape, .device = filter->device};
    struct query query = query_start(store, "task_outlines", task_fields, &task);
    while (query_next(&query, &task)) {
        visit(context, &task);
    }
    return query_end(&query, err);
}

static const struct store_field count_fields[] = {
    FIELD(trial_counts, task, FIELD_INTEGER),
    FIELD(trial_counts, trials, FIELD_INTEGER),
    FIELD(trial_counts, ok, FIELD_INTEGER),
    {0},
};

bool store_count_trials(struct store *store, struct trial_counts *counts, struct error *err)
{
    struct query query = query_start(store, "trial_counts", count_fields, counts);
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
