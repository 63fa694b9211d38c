-- A released migration never changes: add the next file, and a row in migrate.c.

DROP VIEW task_record;

ALTER TABLE task RENAME COLUMN stand_in TO reference_candidate;
ALTER TABLE trial RENAME COLUMN rival TO incumbent;

-- A cost is the value of the task's objective, negated if that is to be maximised.
ALTER TABLE trial RENAME COLUMN time_ns TO cost;
ALTER TABLE trial RENAME COLUMN rank_ns TO rank;
ALTER TABLE trial RENAME COLUMN samples_ns TO samples;

-- A trial's metrics, with their true values.
ALTER TABLE trial ADD COLUMN run_ns REAL; -- Its time. Null if its cost is that, and 0 if unknown.
ALTER TABLE trial ADD COLUMN metrics TEXT; -- The others, as a JSON object. Null if it has none.

-- Scripts read the cost by this name. It takes no room.
ALTER TABLE trial ADD COLUMN time_ns REAL AS (cost);

-- With fewer digits, SQLite's text of a number may not read back as the same number.
UPDATE trial SET run_ns = 0, metrics = (
    SELECT printf('{%s:%!.20g}', json_quote(objective), iif(maximize, 0 - cost, cost))
    FROM task WHERE task.id = trial.task
)
WHERE cost IS NOT NULL AND task IN (SELECT id FROM task WHERE objective IS NOT NULL);

-- The terms of the audit that an ok trial passed, or that a wrong one failed.
ALTER TABLE trial ADD COLUMN audit TEXT;
ALTER TABLE trial ADD COLUMN assumptions TEXT; -- A sentence a line.
CREATE INDEX trial_by_audit ON trial (task, audit, rank, cost) WHERE audit IS NOT NULL;

-- The bytes that a failed trial was allowed, or 0.
ALTER TABLE trial ADD COLUMN memory_limit REAL NOT NULL DEFAULT 0;

-- Its worker was found faulty, so the next run measures it again.
ALTER TABLE trial ADD COLUMN suspect INTEGER NOT NULL DEFAULT 0;

-- A run has taken it to its end. Format 1 treated every task so.
ALTER TABLE task ADD COLUMN finished INTEGER NOT NULL DEFAULT 1;
CREATE INDEX task_by_date ON task (kernel, opened_at);

-- A generation with results is superseded by a later one only if that has results too, and has
-- finished, is as large, is doubted, or has found one of the earlier results wrong.
CREATE VIEW task_record AS
SELECT id, kernel, version, shape, device, compiler, nullif(origin, '') AS origin, generation,
    opened_at, finished, doubted, backend, macro_prefix, objective, maximize, flops,
    default_config, reference_candidate, device_json, details,
    (SELECT document FROM spec WHERE spec.id = task.spec) AS spec,
    EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL) AS has_results,
    EXISTS (
        SELECT 1 FROM task AS later
        WHERE later.kernel = task.kernel AND later.shape = task.shape
            AND later.device = task.device AND later.version = task.version
            AND later.compiler = task.compiler AND later.origin = task.origin
            AND later.generation > task.generation
            AND CASE
                WHEN task.doubted
                    OR NOT EXISTS (SELECT 1 FROM trial WHERE task = task.id AND rank IS NOT NULL)
                THEN EXISTS (SELECT 1 FROM trial WHERE task = later.id)
                WHEN EXISTS (SELECT 1 FROM trial WHERE task = later.id AND rank IS NOT NULL)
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
