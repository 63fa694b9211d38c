#include <stdio.h>
#include <unistd.h>

#include "schema/store/query.h"
#include "schema/store/transfer.h"

static bool seal(struct store *store, struct error *err)
{
    return query_run(store, "seal", NULL, NULL, err) &&
           query_run(store, "use_small_pages", NULL, NULL, err) &&
           query_run(store, "vacuum", NULL, NULL, err) &&
           (chmod(store->path, 0444) == 0 || error_errno(err, "protect '%s'", store->path));
}

bool store_is_snapshot(struct store *store)
{
    int64_t sealed = 0;
    return query_integer(store, "is_sealed", &sealed) == SQLITE_OK && sealed;
}

static bool are_equal(const char *one, const char *other)
{
    struct error ignored;
    struct digest digests[2];
    return digest_of_file(one, &digests[0], &ignored) &&
           digest_of_file(other, &digests[1], &ignored) && digest_equal(&digests[0], &digests[1]);
}

bool store_create(const char *path, enum store_kind kind,
                  bool (*fill)(void *context, struct store *store, struct error *err),
                  void *context, struct error *err)
{
    char *draft = xformat("%s.%d.part", path, (int)gettid());
    unlink(draft);
    struct store *store = store_open(draft, STORE_WRITE, err);
    bool ok = store && store_begin(store, err) &&
              store_end(store, fill(context, store, err), err) &&
              (kind != STORE_SNAPSHOT || seal(store, err));
    store_close(store);
    ok = ok && (are_equal(path, draft) || rename(draft, path) == 0 ||
                error_errno(err, "write '%s'", path));
    unlink(draft);
    free(draft);
    return ok;
}
