-- Later generations come first, so that they are weighed against ours before history is added.
-- name: tasks_to_merge
SELECT * FROM task_record WHERE kernel = :kernel ORDER BY generation DESC, id;

-- name: task_last_run
SELECT id, kernel, version, shape, device, compiler, generation, opened_at FROM task_record
WHERE kernel = :kernel AND origin IS NULL AND has_results ORDER BY opened_at DESC, id DESC LIMIT 1;

-- name: task_run_alike
SELECT 1 FROM task WHERE kernel = :kernel AND version = :version AND compiler = :compiler LIMIT 1;

-- name: task_redate
UPDATE task SET opened_at = :opened_at
WHERE kernel = :kernel AND shape = :shape AND device = :device AND version = :version
    AND compiler = :compiler AND origin = '' AND generation = :generation;

-- name: task_generation_in_use
SELECT id FROM task_record
WHERE kernel = :kernel AND shape = :shape AND device = :device AND version = :version
    AND compiler = :compiler AND origin IS NULL AND has_results AND NOT doubted AND NOT superseded
ORDER BY generation LIMIT 1;

-- name: task_counterpart
SELECT id, opened_at, doubted, reference_candidate FROM task
WHERE kernel = :kernel AND shape = :shape AND device = :device AND version = :version
    AND compiler = :compiler AND origin = ifnull(:origin, '') AND generation = :generation;

-- name: trial_counterpart
SELECT id, status, confirmed, measured_at, rank, audit, suspect FROM trial
WHERE task = :task AND config = :config AND record_hash IS NULL;

-- name: trials_remove
DELETE FROM trial WHERE task = :id;

-- name: task_remove
DELETE FROM task WHERE id = :id;

-- name: specs_remove_unused
DELETE FROM spec WHERE id NOT IN (SELECT spec FROM task WHERE spec IS NOT NULL);

-- name: vacuum
VACUUM;

-- name: seal
INSERT INTO snapshot VALUES (1);

-- name: is_sealed
SELECT count(*) FROM snapshot;
