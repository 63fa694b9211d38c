#include <errno.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/store/farm.h"
#include "schema/store/lock_wait.h"
#include "schema/store/snapshot_text.h"

static const struct {
    uint32_t magic;
    const char *name;
} network_file_systems[] = {
    {0x6969, "NFS"},      {0x517b, "SMB"},        {0xfe534d42, "SMB"},   {0xff534d42, "CIFS"},
    {0x5346414f, "AFS"},  {0x6b414653, "AFS"},    {0x00c36400, "Ceph"},  {0x0bd00bd0, "Lustre"},
    {0x47504653, "GPFS"}, {0x19830326, "BeeGFS"}, {0x7461636f, "OCFS2"}, {0x01161970, "GFS2"},
};

bool store_fail(const struct store *store, int status, struct error *err)
{
    const char *path = store->path;
    const char *cause = sqlite3_extended_errcode(store->db) == status ? sqlite3_errmsg(store->db)
                                                                      : sqlite3_errstr(status);
    switch (status & 0xff) {
    case SQLITE_NOTADB:
        return error_input(err, "'%s' is not a tune store: it is not a database", path);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        return error_input(err, "the store '%s' is damaged: %s", path, cause);
    case SQLITE_FULL:
        return error_failed(err, "cannot write the store '%s': the disk is full", path);
    case SQLITE_BUSY:
        return error_failed(err, "another process has kept the store '%s' locked", path);
    case SQLITE_READONLY:
        if (sqlite3_extended_errcode(store->db) == SQLITE_READONLY_DBMOVED) {
            return error_input(err, "the store '%s' was moved or deleted while in use", path);
        }
        return error_input(err, "the store '%s', or its folder, is read-only", path);
    case SQLITE_CANTOPEN:
        return error_input(err, "cannot open the store '%s': %s", path,
                           strerror(sqlite3_system_errno(store->db)));
    case SQLITE_IOERR:
        return error_failed(err, "store '%s': %s: %s", path, cause,
                            sqlite3_system_errno(store->db)
                                ? strerror(sqlite3_system_errno(store->db))
                                : "was it moved or deleted?");
    default:
        return error_failed(err, "store '%s': %s", path, cause);
    }
}

static bool check_local_disk(const char *path, struct error *err)
{
    char *folder = path_folder(path);
    struct statfs disk;
    bool known = statfs(path, &disk) == 0 || statfs(folder, &disk) == 0;
    free(folder);
    for (size_t i = 0; known && i < COUNT_OF(network_file_systems); i++) {
        if ((uint32_t)disk.f_type == network_file_systems[i].magic) {
            return error_input(err, "'%s' is on %s, but a server's store must be on a local disk",
                               path, network_file_systems[i].name);
        }
    }
    return true;
}

static bool check_creatable(const char *path, struct error *err)
{
    char *folder = path_folder(path);
    bool ok = access(folder, W_OK) == 0;
    if (!ok) {
        error_set_errno(err, ERROR_INPUT, "cannot create a store in the folder '%s'", folder);
    }
    free(folder);
    return ok;
}

static bool check_path(struct store *store, struct error *err)
{
    const char *path = store->path;
    if (stat(path, &store->opened) != 0) {
        if (store->mode == STORE_READ && errno == ENOENT) {
            return error_input(err, "the store '%s' is missing: no such file", path);
        }
        if (store->mode != STORE_READ && !check_creatable(path, err)) {
            return false;
        }
    } else if (!S_ISREG(store->opened.st_mode)) {
        return error_input(err, "'%s' is not a tune store: it is not a file", path);
    } else if (store->opened.st_size == 1) { // SQLite would take it for empty, and write over it.
        return error_input(err, "'%s' is not a tune store: it is not a database", path);
    }
    return store->mode != STORE_SERVE || check_local_disk(path, err);
}

static bool open_database(struct store *store, struct error *err)
{
    int flags = store->mode == STORE_READ ? SQLITE_OPEN_READONLY
                                          : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    // The "./" keeps a name such as ":memory:" or "file:x" from meaning anything to SQLite.
    char *plain = xformat("%s%s", store->path[0] == '/' ? "" : "./", store->path);
    int status = sqlite3_open_v2(plain, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL);
    free(plain);
    if (status != SQLITE_OK) {
        return store_fail(store, status, err);
    }
    sqlite3_extended_result_codes(store->db, true);
    sqlite3_busy_handler(store->db, lock_wait_sleep, store);
    if (store->mode == STORE_READ) {
        return !recovery_is_needed(store) || recovery_use_copy(store, err);
    }
    return !sqlite3_db_readonly(store->db, "main") || store_fail(store, SQLITE_READONLY, err);
}

// Fails, harmlessly and at once, while another connection uses the write-ahead log.
static void try_to_leave_wal(struct store *store)
{
    sqlite3_busy_timeout(store->db, 0);
    query_run(store, "use_rollback_journal", NULL, NULL, NULL);
    sqlite3_busy_handler(store->db, lock_wait_sleep, store);
}

static bool enter_wal(struct store *store, struct error *err)
{
    // SQLite does not wait for other writers here.
    for (int attempts = 0; !query_run(store, "use_wal", NULL, NULL, err); attempts++) {
        if ((sqlite3_errcode(store->db) & 0xff) != SQLITE_BUSY ||
            !lock_wait_sleep(store, attempts)) {
            return false;
        }
    }
    // The first read takes the lasting lock that keeps other writers from leaving WAL mode.
    bool ok = query_run(store, "user_version", NULL, NULL, err);
    served_remember_files(store);
    return ok;
}

static bool prepare_to_write(struct store *store, struct error *err)
{
    if (store->mode == STORE_WRITE) {
        try_to_leave_wal(store);
    } else if (!enter_wal(store, err)) {
        return false;
    }
    return query_run(store, "sync_fully", NULL, NULL, err);
}

const char *store_default_path(void)
{
    const char *from_environment = getenv("TUNE_DB");
    return from_environment && *from_environment ? from_environment : "tune.db";
}

struct store *store_open(const char *path, enum store_mode mode, struct error *err)
{
    struct store *store = xcalloc(1, sizeof *store);
    *store = (struct store){.path = xstrdup(path), .mode = mode, .claims = -1};
    store->recognised = check_path(store, err) && open_database(store, err) && migrate(store, err);
    if (!store->recognised && snapshot_text_recognise(store)) {
        store->recognised =
            mode == STORE_READ ? snapshot_text_load(store, err) : store_refuse_snapshot(store, err);
    }
    if (!store->recognised || !query_run(store, "enlarge_cache", NULL, NULL, err) ||
        (mode != STORE_READ && !prepare_to_write(store, err))) {
        store_close(store);
        return NULL;
    }
    return store;
}

void store_close(struct store *store)
{
    if (!store) {
        return;
    }
    while (store->group_depth > 0) {
        store_rollback(store);
    }
    if (!store_is_in_place(store)) {
        served_abandon_files(store);
    } else if (store->recognised && store->mode != STORE_READ) {
        try_to_leave_wal(store);
    }
    claims_close(store);
    query_forget_all(store);
    sqlite3_close(store->db);
    free(store->path);
    free(store);
}
