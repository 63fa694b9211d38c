// A writer that was killed leaves a hot journal, or a log whose index may have been lost since.
// SQLite would repair those in place, which a reader must not do and in a read-only folder cannot.
// The database is read through SQLite's own descriptor: closing another would drop its locks.
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/store/lock_wait.h"
#include "schema/store/query.h"

enum {
    HEADER_READ_VERSION = 19, // The offset of the byte that is 2 in WAL mode.
    CHUNK_SIZE = 1 << 16,
};

static sqlite3_file *main_file(const struct store *store)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

char *store_companion_path(const struct store *store, const char *suffix)
{
    return xformat("%s%s", sqlite3_db_filename(store->db, "main"), suffix);
}

static bool has_companion(const struct store *store, const char *suffix)
{
    char *path = store_companion_path(store, suffix);
    bool found = file_exists(path);
    free(path);
    return found;
}

bool store_file_is_wal(const struct store *store)
{
    sqlite3_file *file = main_file(store);
    unsigned char format = 0;
    return file->pMethods->xRead(file, &format, 1, HEADER_READ_VERSION) == SQLITE_OK && format == 2;
}

bool recovery_is_needed(struct store *store)
{
    if (store_file_is_wal(store)) {
        return !has_companion(store, "-wal") || !has_companion(store, "-shm");
    }
    int64_t version;
    return has_companion(store, "-journal") &&
           query_integer(store, "user_version", &version) == SQLITE_READONLY_ROLLBACK;
}

static bool copy_database(sqlite3_file *file, const char *copy, struct error *err)
{
    sqlite3_int64 size = 0;
    int fd = open(copy, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && file->pMethods->xFileSize(file, &size) == SQLITE_OK;
    for (sqlite3_int64 at = 0; ok && at < size; at += CHUNK_SIZE) {
        char chunk[CHUNK_SIZE];
        int length = size - at < CHUNK_SIZE ? (int)(size - at) : CHUNK_SIZE;
        ok = file->pMethods->xRead(file, chunk, length, at) == SQLITE_OK &&
             file_write_all(fd, chunk, length);
    }
    ok = ok || error_errno(err, "write '%s'", copy);
    if (fd >= 0) {
        close(fd);
    }
    return ok;
}

static bool copy_companion(const struct store *store, const char *copy, const char *suffix,
                           struct error *err)
{
    char *from = store_companion_path(store, suffix);
    char *to = xformat("%s%s", copy, suffix);
    struct text bytes = {0};
    bool ok = !file_exists(from) || (file_read(from, SIZE_MAX, &bytes, err) &&
                                     file_write(to, bytes.data, bytes.length, 0600, err));
    text_clear(&bytes);
    free(to);
    free(from);
    return ok;
}

// The shared lock keeps another process from mending the files under us.
static bool copy_files(const struct store *store, const char *copy, struct error *err)
{
    sqlite3_file *file = main_file(store);
    int status;
    for (int attempts = 0;
         (status = file->pMethods->xLock(file, SQLITE_LOCK_SHARED)) == SQLITE_BUSY &&
         lock_wait_sleep((void *)store, attempts);
         attempts++) {
    }
    bool ok = (status == SQLITE_OK || store_fail(store, status, err)) &&
              copy_database(file, copy, err) && copy_companion(store, copy, "-journal", err) &&
              copy_companion(store, copy, "-wal", err);
    file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    return ok;
}

static bool open_copy(struct store *store, const char *copy, struct error *err)
{
    query_forget_all(store);
    sqlite3_close(store->db);
    store->is_copy = true;
    int status =
        sqlite3_open_v2(copy, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    return status == SQLITE_OK ? query_run(store, "use_rollback_journal", NULL, NULL, err)
                               : store_fail(store, status, err);
}

bool recovery_use_copy(struct store *store, struct error *err)
{
    char *folder = path_join(folder_temporary(), "tune-store-XXXXXX");
    bool ok = mkdtemp(folder) || error_errno(err, "make folder '%s'", folder);
    if (ok) {
        char *copy = path_join(folder, "copy.db");
        ok = copy_files(store, copy, err) && open_copy(store, copy, err);
        folder_remove(folder);
        free(copy);
    }
    free(folder);
    return ok || error_wrap(err, "recover a copy of '%s'", store->path);
}

bool recovery_is_outdated(const struct store *store, const struct stat *now)
{
    char *index = xformat("%s-shm", store->path);
    bool served = file_exists(index);
    free(index);
    return served || memcmp(&now->st_mtim, &store->opened.st_mtim, sizeof now->st_mtim) != 0;
}
