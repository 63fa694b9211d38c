#include "schema/store/survey.h"

#include "schema/store/query.h"

bool store_kernels(struct store *store, struct strings *out, struct error *err)
{
    bool ok = true;
    for (const char *last = ""; ok && last;) {
        struct task_record task = {.kernel = last};
        struct query query = query_start(store, "next_kernel", task_fields, &task);
        last = NULL;
        if (query_next(&query, &task)) {
            strings_add(out, task.kernel);
            last = out->items[out->count - 1];
        }
        ok = query_end(&query, err);
    }
    return ok;
}

bool store_each_device(struct store *store, const char *kernel,
                       bool (*visit)(void *context, const struct task_record *newest),
                       void *context, struct error *err)
{
    bool ok = true;
    char *from = xstrdup("");
    while (ok && from) {
        struct task_record task = {.kernel = kernel, .device = from};
        struct query query = query_start(store, "next_device", task_fields, &task);
        bool more = query_next(&query, &task) && visit(context, &task);
        char *successor = more ? xformat("%s\1", task.device) : NULL;
        ok = query_end(&query, err);
        free(from);
        from = successor;
    }
    free(from);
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

static const struct field count_fields[] = {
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

bool store_is_outdated(const struct store *store)
{
    struct stat now;
    if (stat(store->path, &now) != 0 || now.st_ino != store->opened.st_ino ||
        now.st_dev != store->opened.st_dev) {
        return true;
    }
    return store->is_copy && recovery_is_outdated(store, &now);
}
