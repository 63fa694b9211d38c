-- name: next_kernel
SELECT kernel FROM task WHERE kernel >= :kernel ORDER BY kernel LIMIT 1;

-- name: next_device
SELECT device FROM task WHERE kernel = :kernel AND device >= :device ORDER BY device LIMIT 1;

-- name: device_last_run
SELECT version, origin, opened_at, has_results, backend, device_json, spec, ifnull(
    (
        SELECT compiler FROM task WHERE kernel = :kernel AND device = :device AND origin = ''
            AND EXISTS (SELECT 1 FROM trial WHERE task = task.id AND status != 'build_error')
        ORDER BY opened_at DESC LIMIT 1
    ), compiler
) AS compiler
FROM task_record WHERE id = ifnull(
    (
        SELECT id FROM task WHERE kernel = :kernel AND device = :device AND origin = ''
            AND EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank_ns IS NOT NULL)
        ORDER BY opened_at DESC LIMIT 1
    ), (
        SELECT id FROM task WHERE kernel = :kernel AND device = :device
        ORDER BY origin, opened_at DESC LIMIT 1
    )
);

-- The + keeps to the index that holds the shapes, in order.
-- name: shapes
SELECT DISTINCT shape FROM task
WHERE kernel = :kernel AND +device = :device
    AND iif(:version IS NULL, origin != '', origin = '' AND version = :version)
ORDER BY shape;

-- name: trial_counts
SELECT (SELECT count(*) FROM trial WHERE task = :task) AS trials,
    (SELECT count(*) FROM trial WHERE task = :task AND rank_ns IS NOT NULL) AS ok;
