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

struct destination {
    const char *path;
};

bool store_copy(struct store *store, const char *path, struct error *err)
{
    static const struct field fields[] = {FIELD(destination, path, FIELD_TEXT), {0}};
    char *plain = path_join(".", path); // SQLite would take "file:x" for a URI.
    bool ok = (query_run(store, "copy_into", fields, &(struct destination){plain}, err) ||
               error_wrap(err, "copy to '%s'", path)) &&
              file_sync(path, err);
    free(plain);
    return ok;
}

bool store_rescue(struct store *store, const char *path, struct error *err)
{
    return store_file_is_wal(store) ? store_copy(store, path, err)
                                    : error_failed(err, "its file was written over");
}
