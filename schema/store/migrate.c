#include "base/text.h"
#include "schema/store/query.h"
#include "schema/store/transfer.h"

enum {
    APPLICATION_ID = 0x74756e65
};

static const char first_migration[] = {
#include "schema/store/migrations/1.sql.inc"
};

static const char second_migration[] = {
#include "schema/store/migrations/2.sql.inc"
};
static const char first_format_views[] = {
#include "schema/store/migrations/read_1.sql.inc"
};

// A store's user_version, or format, counts the migrations that it has had.
static const struct {
    const char *script;
    const char *views; // What lets a reader use a store that lacks this migration, and later ones.
} migrations[] = {
    {first_migration, NULL},
    {second_migration, first_format_views},
};

size_t migration_count(void)
{
    return COUNT_OF(migrations);
}

bool migration_check_format(const struct store *store, uint64_t format, struct error *err)
{
    return format <= COUNT_OF(migrations) ||
           error_input(err,
                       "the store '%s' is newer than this tune (it has schema %lld, and this "
                       "tune reads up to %zu): upgrade tune",
                       store->path, (long long)format, COUNT_OF(migrations));
}

bool store_refuse_snapshot(const struct store *store, struct error *err)
{
    struct text path = {0};
    text_add_shell_word(&path, store->path);
    error_set(err, ERROR_INPUT,
              "'%s' is a snapshot, which is read-only: give --db a store, such as tuning.db\n"
              "To start that from the snapshot's results: tune merge %s --db tuning.db\n"
              "To update the snapshot from it: tune snapshot --db tuning.db --output %s",
              store->path, path.data, path.data);
    text_clear(&path);
    return false;
}

// A database that nobody has put anything in has version 0.
static bool read_version(struct store *store, size_t *out, struct error *err)
{
    int64_t changes = 0;
    int64_t application = 0;
    int64_t version = 0;
    // In this order, a store that another process is just creating never looks foreign.
    int status = query_integer(store, "schema_version", &changes);
    status = status ? status : query_integer(store, "user_version", &version);
    status = status ? status : query_integer(store, "application_id", &application);
    if (status != SQLITE_OK) {
        return store_fail(store, status, err);
    }
    if (application != APPLICATION_ID && (application != 0 || version != 0 || changes != 0)) {
        return error_input(err, "'%s' is not a tune store: it is another program's database",
                           store->path);
    }
    *out = version;
    return migration_check_format(store, version, err);
}

bool migrate_between(struct store *store, size_t from, size_t to, struct error *err)
{
    size_t version = from;
    int status = SQLITE_OK;
    for (; status == SQLITE_OK && version < to; version++) {
        status = sqlite3_exec(store->db, migrations[version].script, NULL, NULL, NULL);
    }
    char *format = query_text("set_user_version");
    char *stamp = xformat(format, version);
    status = status ? status : sqlite3_exec(store->db, stamp, NULL, NULL, NULL);
    free(stamp);
    free(format);
    return status == SQLITE_OK || store_fail(store, status, err);
}

static bool read_through_views(struct store *store, size_t version, struct error *err)
{
    if (version == 0) {
        return error_input(err, "'%s' is not a tune store: it is empty", store->path);
    }
    store->old_format = (int64_t)version;
    int status = sqlite3_exec(store->db, migrations[version].views, NULL, NULL, NULL);
    return status == SQLITE_OK || store_fail(store, status, err);
}

bool migrate(struct store *store, struct error *err)
{
    size_t version = 0;
    if (!read_version(store, &version, err)) {
        return false;
    }
    if (store->mode != STORE_READ && version > 0 && store_is_snapshot(store)) {
        return store_refuse_snapshot(store, err);
    }
    if (version == COUNT_OF(migrations)) {
        return true;
    }
    if (store->mode == STORE_READ) {
        return read_through_views(store, version, err);
    }
    // Another process may get there first, so look again under the lock.
    return store_begin(store, err) &&
           store_end(store,
                     read_version(store, &version, err) &&
                         migrate_between(store, version, COUNT_OF(migrations), err),
                     err);
}
