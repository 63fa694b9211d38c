#include "schema/store/history.h"

#include "schema/store/query.h"

bool store_last_trial(struct store *store, int64_t *id, struct error *err)
{
    int status = query_integer(store, "last_trial", id);
    return status == SQLITE_OK || store_fail(store, status, err);
}

static bool each_task(struct store *store, const char *name, struct task_record task,
                      bool (*visit)(void *context, const struct task_record *task), void *context,
                      struct error *err)
{
    struct query query = query_start(store, name, task_fields, &task);
    while (query_next(&query, &task) && visit(context, &task)) {
    }
    return query_end(&query, err);
}

bool store_each_measured_task(struct store *store, const char *kernel,
                              bool (*visit)(void *context, const struct task_record *task),
                              void *context, struct error *err)
{
    return each_task(store, "tasks_measured", (struct task_record){.kernel = kernel}, visit,
                     context, err);
}

bool store_each_task_measured_since(struct store *store, int64_t trial,
                                    bool (*visit)(void *context, const struct task_record *task),
                                    void *context, struct error *err)
{
    return each_task(store, "tasks_measured_since", (struct task_record){.id = trial}, visit,
                     context, err);
}
