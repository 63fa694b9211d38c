-- name: application_id
PRAGMA application_id;

-- name: user_version
PRAGMA user_version;

-- name: schema_version
PRAGMA schema_version;

-- name: set_user_version
PRAGMA user_version = %zu;

-- name: use_wal
PRAGMA journal_mode = WAL;

-- name: use_rollback_journal
PRAGMA journal_mode = DELETE;

-- name: sync_fully
PRAGMA synchronous = FULL;

-- 8 MiB holds the tasks of a large store, and spares a large group some spilling.
-- name: enlarge_cache
PRAGMA cache_size = -8192;

-- name: begin_reading
BEGIN;

-- name: begin_writing
BEGIN IMMEDIATE;

-- name: commit
COMMIT;

-- name: rollback
ROLLBACK;

-- name: data_version
PRAGMA data_version;
