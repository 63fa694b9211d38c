-- name: spec_add
INSERT INTO spec (document) SELECT :spec WHERE :spec IS NOT NULL ON CONFLICT DO NOTHING;

-- name: task_newest_generation
SELECT id, generation, doubted, reference_candidate FROM task
WHERE kernel = :kernel AND shape = :shape AND device = :device AND version = ifnull(:version, '')
    AND compiler = ifnull(:compiler, '') AND origin = ifnull(:origin, '')
ORDER BY generation DESC LIMIT 1;

-- name: task_latest_date
SELECT max(opened_at) AS opened_at FROM task WHERE kernel = :kernel;

-- name: task_add
INSERT INTO task (id, kernel, version, shape, device, compiler, origin, generation, opened_at,
    finished, doubted, spec, backend, macro_prefix, objective, maximize, flops, default_config,
    reference_candidate, device_json, details)
VALUES (nullif(:id, 0), :kernel, ifnull(:version, ''), :shape, :device, ifnull(:compiler, ''),
    ifnull(:origin, ''), :generation, :opened_at, :finished, :doubted,
    (SELECT id FROM spec WHERE document = :spec), :backend, :macro_prefix, :objective, :maximize,
    :flops, :default_config, :reference_candidate, :device_json, :details);

-- name: task_describe
UPDATE task SET opened_at = :opened_at, spec = (SELECT id FROM spec WHERE document = :spec),
    backend = :backend, macro_prefix = :macro_prefix, objective = :objective,
    maximize = :maximize, flops = :flops, default_config = :default_config,
    device_json = :device_json
WHERE id = :id;

-- name: task_judge
UPDATE task SET reference_candidate = :reference_candidate, doubted = :doubted WHERE id = :id;

-- name: task_finish
UPDATE task SET finished = 1 WHERE id = :id AND NOT finished;

-- name: tasks_by_id
SELECT * FROM task_record WHERE id = :id;

-- name: tasks_by_shape
SELECT * FROM task_record WHERE kernel = :kernel AND shape = :shape
ORDER BY opened_at DESC, id DESC;

-- Sorting these few rows here would double the cost.
-- name: task_outlines
SELECT id, version, compiler, origin, generation, opened_at, finished, has_results, doubted,
    objective, maximize, flops
FROM task_record WHERE kernel = :kernel AND shape = :shape AND device = :device AND NOT superseded;

-- name: tasks_by_kernel
SELECT * FROM task_record WHERE kernel = :kernel ORDER BY opened_at DESC, id DESC;

-- name: tasks
SELECT * FROM task_record ORDER BY opened_at DESC, id DESC;
