#include "schema/store/query.h"

bool store_begin(struct store *store, struct error *err)
{
    const char *begin = store->mode == STORE_READ ? "begin_reading" : "begin_writing";
    if (store->group_depth == 0 && !query_run(store, begin, NULL, NULL, err)) {
        return false;
    }
    store->group_depth++;
    return true;
}

bool store_commit(struct store *store, struct error *err)
{
    if (store->group_depth <= 1 && !query_run(store, "commit", NULL, NULL, err)) {
        store_rollback(store);
        return false;
    }
    store->group_depth--;
    return true;
}

// After an inner group's rollback, every query fails until the outermost has ended.
void store_rollback(struct store *store)
{
    if (store->group_depth > 0) {
        query_run(store, "rollback", NULL, NULL, NULL);
        store->group_depth--;
    }
}

bool store_end(struct store *store, bool ok, struct error *err)
{
    if (!ok) {
        store_rollback(store);
    }
    return ok && store_commit(store, err);
}
