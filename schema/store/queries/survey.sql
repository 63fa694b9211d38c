-- The name after the given one, or the first. DISTINCT would read all of the index.
-- name: next_kernel
SELECT kernel FROM task WHERE kernel >= ifnull(:kernel || char(1), '') ORDER BY kernel LIMIT 1;

-- name: next_device
SELECT device FROM task WHERE kernel = :kernel AND device >= ifnull(:device || char(1), '')
ORDER BY device LIMIT 1;

-- Every lookup starts here, and task_record takes several times as long to prepare.
-- name: device_last_run
SELECT device, version, nullif(origin, '') AS origin, opened_at, backend, device_json,
    (SELECT document FROM spec WHERE spec.id = task.spec) AS spec,
    EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL) AS has_results,
    ifnull((
        SELECT compiler FROM task WHERE kernel = :kernel AND device = :device AND origin = ''
            AND EXISTS (SELECT 1 FROM trial WHERE task = task.id AND status != 'build_error')
        ORDER BY opened_at DESC LIMIT 1
    ), compiler) AS compiler
FROM task WHERE id = ifnull((
    SELECT id FROM task WHERE kernel = :kernel AND device = :device AND origin = ''
        AND EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL)
    ORDER BY opened_at DESC LIMIT 1
), (
    SELECT id FROM task WHERE kernel = :kernel AND device = :device
    ORDER BY origin, opened_at DESC LIMIT 1
));

-- The + keeps to the index that holds the shapes, in order.
-- name: shapes
SELECT DISTINCT shape FROM task
WHERE kernel = :kernel AND +device = :device
    AND iif(:version IS NULL, origin != '', origin = '' AND version = :version)
ORDER BY shape;

-- name: trial_counts
SELECT (SELECT count(*) FROM trial WHERE task = :task) AS trials,
    (SELECT count(*) FROM trial WHERE task = :task AND rank IS NOT NULL) AS ok;

-- name: last_trial
SELECT ifnull(max(id), 0) FROM trial;

-- name: tasks_measured
SELECT id, kernel, version, shape, device, compiler, origin, objective, maximize FROM task_record
WHERE kernel = :kernel AND EXISTS (SELECT 1 FROM trial WHERE trial.task = task_record.id);

-- :id is a trial's.
-- name: tasks_measured_since
SELECT id, kernel, version, shape, device, compiler, origin, objective, maximize FROM task_record
WHERE id IN (SELECT task FROM trial NOT INDEXED WHERE id > :id);
