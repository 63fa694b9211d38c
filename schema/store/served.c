// SQLite notices a store that is deleted under it only in rollback-journal mode. A server's is in
// WAL mode, where commits would go on into files that have no name.
#include <unistd.h>

#include "base/file.h"
#include "schema/store/farm.h"
#include "schema/store/query.h"

static const char *const suffixes[WAL_FILE_COUNT] = {"-wal", "-shm"};

static ino_t inode_of(const struct store *store, const char *suffix)
{
    struct stat status;
    char *path = store_companion_path(store, suffix);
    ino_t inode = stat(path, &status) == 0 ? status.st_ino : 0;
    free(path);
    return inode;
}

void served_remember_files(struct store *store)
{
    for (size_t i = 0; i < WAL_FILE_COUNT; i++) {
        store->wal_inodes[i] = inode_of(store, suffixes[i]);
    }
}

static bool has_moved(const struct store *store)
{
    int moved = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

// A store that was closed, or a backup, is not in WAL mode, so a copy of one over ours shows.
bool store_is_in_place(const struct store *store)
{
    if (!store->wal_inodes[0]) {
        return true;
    }
    bool in_place = !has_moved(store) && store_file_is_wal(store);
    for (size_t i = 0; in_place && i < WAL_FILE_COUNT; i++) {
        in_place = inode_of(store, suffixes[i]) == store->wal_inodes[i];
    }
    return in_place;
}

// Our log must reach our own file, wherever that is now, and never the one that took its place.
void served_abandon_files(struct store *store)
{
    bool is_ours = store_file_is_wal(store);
    bool is_whole = is_ours && sqlite3_wal_checkpoint_v2(store->db, "main", SQLITE_CHECKPOINT_FULL,
                                                         NULL, NULL) == SQLITE_OK;
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    for (size_t i = 0; (is_whole || !is_ours || has_moved(store)) && i < WAL_FILE_COUNT; i++) {
        char *path = store_companion_path(store, suffixes[i]);
        if (inode_of(store, suffixes[i]) == store->wal_inodes[i]) {
            unlink(path);
        }
        free(path);
    }
}

// In one step, so that it sees one state. The copy is then taken out of WAL mode, as a closed store
// is.
static int copy_pages(sqlite3 *from, sqlite3 *to)
{
    sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");
    if (!backup) {
        return sqlite3_errcode(to);
    }
    int status = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    char *leave_wal = query_text("use_rollback_journal");
    status = status == SQLITE_DONE ? sqlite3_exec(to, leave_wal, NULL, NULL, NULL) : status;
    free(leave_wal);
    return status;
}

bool store_copy(struct store *store, const char *path, struct error *err)
{
    if (file_exists(path)) {
        return error_failed(err, "'%s' exists", path);
    }
    sqlite3 *copy = NULL;
    char *plain = path_join(".", path); // SQLite would take "file:x" for a URI.
    int status = sqlite3_open(plain, &copy);
    status = status == SQLITE_OK ? copy_pages(store->db, copy) : status;
    sqlite3_close(copy);
    free(plain);
    if (status != SQLITE_OK) {
        unlink(path);
        return error_failed(err, "copy the store to '%s': %s", path, sqlite3_errstr(status));
    }
    return file_sync(path, err);
}

bool store_rescue(struct store *store, const char *path, struct error *err)
{
    return store_file_is_wal(store) ? store_copy(store, path, err)
                                    : error_failed(err, "its file was written over");
}
