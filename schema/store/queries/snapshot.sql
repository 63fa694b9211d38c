-- name: snapshot_columns
SELECT name, "notnull" FROM pragma_table_info(?) WHERE name NOT IN ('id', 'spec', 'task');

-- name: snapshot_tasks
SELECT task.id, spec, document, task.* FROM task LEFT JOIN spec ON spec.id = task.spec
ORDER BY kernel, device, shape, opened_at, task.id;

-- name: snapshot_trials
SELECT * FROM trial WHERE task = ? ORDER BY id;

-- name: snapshot_add_row
INSERT INTO %s (%s%s) VALUES (%s?);

-- name: snapshot_add_spec
INSERT INTO %s (%s%s) VALUES (%s?) ON CONFLICT DO UPDATE SET document = document RETURNING id;
