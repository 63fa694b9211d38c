// What the files of this folder share.
#pragma once

#include <sqlite3.h>
#include <sys/stat.h>

#include "base/map.h"
#include "schema/store/store.h"

enum {
    BUSY_TIMEOUT_MS = 60000 // How long we wait for another process's lock.
};

enum {
    WAL_FILE_COUNT = 2 // The log and its index.
};

struct store {
    sqlite3 *db;
    char *path;
    enum store_mode mode;
    bool recognised;                  // It is a store of ours, so we may change its journal mode.
    bool is_copy;                     // See recovery_use_copy().
    int64_t old_format;               // The one that we read through views, or 0.
    struct stat opened;               // The file as it was, if it existed.
    size_t group_depth;               // Calls of store_begin() that have not ended.
    struct map statements;            // Idle ones, by name.
    ino_t wal_inodes[WAL_FILE_COUNT]; // 0 unless it is served.
    int claims;                       // The file that holds claims, or -1.
};

// Explains an SQLite status, naming the store. False.
bool store_fail(const struct store *store, int status, struct error *err);

// Refuses a file that is not a store which this mode can use, and migrates a writer's. A reader
// sees an older format as today's, and leaves the file alone.
bool migrate(struct store *store, struct error *err);

// Today's format, and the two halves of a migration for a database that is not a file.
size_t migration_count(void);
bool migration_check_format(const struct store *store, uint64_t format, struct error *err);
bool migrate_between(struct store *store, size_t from, size_t to, struct error *err);

// False, with advice.
bool store_refuse_snapshot(const struct store *store, struct error *err);

// True if reading `db` in place would have SQLite create or repair a file.
bool recovery_is_needed(struct store *store);

// Swaps the connection for one to a repaired private copy, which has no name on disk.
bool recovery_use_copy(struct store *store, struct error *err);

// True if a writer has come back since the copy was made. `now` describes the store's file.
bool recovery_is_outdated(const struct store *store, const struct stat *now);

// The path of a file that SQLite keeps beside the store, to be freed.
NEVER_NULL char *store_companion_path(const struct store *store, const char *suffix);

// True if the header on disk says that the store is in WAL mode.
bool store_file_is_wal(const struct store *store);

// For store_is_in_place(), and for closing a store that is not.
void served_remember_files(struct store *store);
void served_abandon_files(struct store *store);

void claims_close(struct store *store);
