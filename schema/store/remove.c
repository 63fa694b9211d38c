#include "schema/store/query.h"
#include "schema/store/transfer.h"

bool store_task_remove(struct store *store, int64_t task, struct error *err)
{
    if (!store_begin(store, err)) {
        return false;
    }
    const struct task_record key = {.id = task};
    bool ok = query_run(store, "trials_remove", task_fields, &key, err) &&
              query_run(store, "task_remove", task_fields, &key, err);
    return store_end(store, ok, err);
}

bool store_compact(struct store *store, struct error *err)
{
    return query_run(store, "specs_remove_unused", NULL, NULL, err) &&
           query_run(store, "vacuum", NULL, NULL, err);
}
