-- name: last_trial
SELECT ifnull(max(id), 0) FROM trial;

-- name: tasks_measured
SELECT id, kernel, version, shape, device, compiler, origin, objective, maximize FROM task_record
WHERE kernel = :kernel AND EXISTS (SELECT 1 FROM trial WHERE trial.task = task_record.id);

-- :id is a trial's.
-- name: tasks_measured_since
SELECT id, kernel, version, shape, device, compiler, origin, objective, maximize FROM task_record
WHERE id IN (SELECT task FROM trial NOT INDEXED WHERE id > :id);
