-- A released migration never changes: add the next file, and a row in migrate.c.

-- The terms of the audit that an ok trial passed, or that a wrong one failed.
ALTER TABLE trial ADD COLUMN audit TEXT;
ALTER TABLE trial ADD COLUMN assumptions TEXT; -- A sentence a line.
CREATE INDEX trial_by_audit ON trial (task, audit, rank_ns, time_ns) WHERE audit IS NOT NULL;

-- The bytes that a failed trial was allowed, or 0.
ALTER TABLE trial ADD COLUMN memory_limit REAL NOT NULL DEFAULT 0;

-- Its worker was found faulty, so the next run measures it again.
ALTER TABLE trial ADD COLUMN suspect INTEGER NOT NULL DEFAULT 0;

-- A run has taken it to its end. Format 1 treated every task so.
ALTER TABLE task ADD COLUMN finished INTEGER NOT NULL DEFAULT 1;
CREATE INDEX task_by_date ON task (kernel, opened_at);

DROP VIEW task_record;

-- A generation with results is superseded by a later one only if that has results too, and has
-- finished, is as large, is doubted, or has found one of the earlier results wrong.
CREATE VIEW task_record AS
SELECT id, kernel, version, shape, device, compiler, nullif(origin, '') AS origin, generation,
    opened_at, finished, doubted, backend, macro_prefix, objective, maximize, flops,
    default_config, stand_in, device_json, details,
    (SELECT document FROM spec WHERE spec.id = task.spec) AS spec,
    EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank_ns IS NOT NULL) AS has_results,
    EXISTS (
        SELECT 1 FROM task AS later
        WHERE later.kernel = task.kernel AND later.shape = task.shape
            AND later.device = task.device AND later.version = task.version
            AND later.compiler = task.compiler AND later.origin = task.origin
            AND later.generation > task.generation
            AND CASE
                WHEN task.doubted
                    OR NOT EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank_ns IS NOT NULL)
                THEN EXISTS (SELECT 1 FROM trial WHERE task = later.id)
                WHEN EXISTS (SELECT 1 FROM trial WHERE task = later.id AND rank_ns IS NOT NULL)
                THEN later.finished OR later.doubted
                    OR (SELECT count(*) FROM trial WHERE task = later.id)
                        >= (SELECT count(*) FROM trial WHERE task = task.id)
                    OR EXISTS (
                        SELECT 1 FROM trial AS new JOIN trial AS old USING (config)
                        WHERE new.task = later.id AND new.status = 'wrong' AND old.task = task.id
                            AND old.record_hash IS NULL AND old.status = 'ok'
                    )
            END
    ) AS superseded
FROM task;
