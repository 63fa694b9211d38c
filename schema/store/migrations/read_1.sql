-- Shows a reader a store of format 1 as the migrations would leave it. Temporary views hide the
-- store's own tables and views of the same names, and are never written to its file.
PRAGMA temp_store = MEMORY;

CREATE TEMP VIEW trial AS
SELECT *, rival AS incumbent, time_ns AS cost, rank_ns AS rank, samples_ns AS samples,
    (SELECT 0.0 FROM task WHERE id = old.task AND objective NOTNULL AND time_ns NOTNULL) AS run_ns,
    (
        SELECT printf('{%s:%!.20g}', json_quote(objective), iif(maximize, 0 - time_ns, time_ns))
        FROM task WHERE id = old.task AND objective NOTNULL AND time_ns NOTNULL
    ) AS metrics,
    NULL AS audit, NULL AS assumptions, 0.0 AS memory_limit, 0 AS suspect
FROM main.trial AS old;

-- Every task counts as finished, so all that changes is that a failed generation supersedes less.
CREATE TEMP VIEW task_record AS
SELECT id, kernel, version, shape, device, compiler, origin, generation, opened_at, 1 AS finished,
    doubted, backend, macro_prefix, objective, maximize, flops, default_config,
    stand_in AS reference_candidate, device_json, details, spec,
    EXISTS (SELECT 1 FROM main.trial WHERE task = old.id AND rank_ns IS NOT NULL) AS has_results,
    iif(superseded, doubted
        OR NOT EXISTS (SELECT 1 FROM main.trial WHERE task = old.id AND rank_ns IS NOT NULL)
        OR EXISTS (
            SELECT 1 FROM task AS later JOIN main.trial ON task = later.id AND rank_ns IS NOT NULL
            WHERE later.kernel = old.kernel AND later.shape = old.shape
                AND later.device = old.device AND later.version = old.version
                AND later.compiler = old.compiler AND later.generation > old.generation
        ), 0) AS superseded
FROM main.task_record AS old;
