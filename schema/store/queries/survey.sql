-- name: next_kernel
SELECT kernel FROM task WHERE kernel >= :kernel ORDER BY kernel LIMIT 1;

-- name: next_device
SELECT * FROM task_record WHERE id = (
    SELECT id FROM task WHERE kernel = :kernel AND device >= :device
    ORDER BY device, origin, opened_at DESC LIMIT 1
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
