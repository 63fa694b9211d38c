-- name: task_counterpart
SELECT id, opened_at, doubted, stand_in FROM task
WHERE kernel = :kernel AND shape = :shape AND device = :device AND version = :version
    AND compiler = :compiler AND origin = ifnull(:origin, '') AND generation = :generation;

-- name: trial_counterpart
SELECT id, status, confirmed, measured_at, rank_ns FROM trial
WHERE task = :task AND config = :config AND record_hash IS NULL;

-- name: trials_remove
DELETE FROM trial WHERE task = :id;

-- name: task_remove
DELETE FROM task WHERE id = :id;

-- name: specs_remove_unused
DELETE FROM spec WHERE id NOT IN (SELECT spec FROM task WHERE spec IS NOT NULL);

-- name: vacuum
VACUUM;

-- name: use_small_pages
PRAGMA page_size = 1024;

-- name: seal
INSERT INTO snapshot VALUES (1);

-- name: is_sealed
SELECT count(*) FROM snapshot;
