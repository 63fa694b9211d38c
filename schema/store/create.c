#include <stdio.h>
#include <unistd.h>

#include "schema/store/snapshot_text.h"
#include "schema/store/transfer.h"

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
    char *text = xformat("%s.text", draft);
    const char *made = kind == STORE_SNAPSHOT ? text : draft;
    struct store *store = store_open(draft, STORE_WRITE, err);
    bool ok = store && store_begin(store, err) &&
              store_end(store, fill(context, store, err), err) &&
              (kind != STORE_SNAPSHOT || snapshot_text_write(store, text, err));
    store_close(store);
    ok = ok &&
         (are_equal(path, made) || rename(made, path) == 0 || error_errno(err, "write '%s'", path));
    unlink(text);
    unlink(draft);
    free(text);
    free(draft);
    return ok;
}
