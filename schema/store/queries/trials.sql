-- A trial is dated after the one that it replaces, whatever the clock says.
-- name: trial_put
INSERT INTO trial (task, config, status, time_ns, rank_ns, confirmed, dissents, samples_ns, rival,
    limit_s, launch, worker, build_ms, wall_ms, measured_at, record_hash, message, record, audit,
    assumptions, memory_limit, suspect)
VALUES (:task, :config, :status, iif(:status IN ('ok', 'slow'), :time_ns, NULL),
    iif(:status = 'ok', :rank_ns, NULL), :confirmed, :dissents, :samples_ns, :rival, :limit_s,
    :launch, :worker, :build_ms, :wall_ms, :measured_at, :record_hash, :message, :record, :audit,
    :assumptions, :memory_limit, :suspect)
ON CONFLICT (task, config) WHERE record_hash IS NULL DO UPDATE SET
    status = excluded.status, time_ns = excluded.time_ns, rank_ns = excluded.rank_ns,
    confirmed = excluded.confirmed, dissents = excluded.dissents,
    samples_ns = excluded.samples_ns, rival = excluded.rival, limit_s = excluded.limit_s,
    launch = excluded.launch, worker = excluded.worker, build_ms = excluded.build_ms,
    wall_ms = excluded.wall_ms, message = excluded.message, memory_limit = excluded.memory_limit,
    suspect = excluded.suspect,
    measured_at = iif(excluded.measured_at > measured_at, excluded.measured_at, measured_at + 1e-6),
    audit = iif(excluded.audit IS NULL AND status = 'ok' AND excluded.status = 'ok',
        audit, excluded.audit),
    assumptions = iif(excluded.audit IS NULL AND status = 'ok' AND excluded.status = 'ok',
        assumptions, excluded.assumptions)
ON CONFLICT DO NOTHING;

-- name: trial_audit
UPDATE trial SET audit = :audit, assumptions = :assumptions
WHERE task = :task AND config = :config AND record_hash IS NULL AND status = 'ok';

-- name: trials_distrust
WITH tasks AS (
    SELECT other.id FROM task JOIN task AS other USING (kernel, device)
    WHERE task.id = :task AND (other.id = :task OR NOT :failures_only)
)
UPDATE trial SET suspect = 1
WHERE task IN tasks AND (task, launch) IN (
    SELECT task, launch FROM trial
    WHERE task IN tasks AND worker = :worker AND (time_ns IS NULL OR NOT :failures_only)
);

-- name: trials_settle
UPDATE trial SET rank_ns = :rank_ns
WHERE task = :task AND rank_ns IS NOT NULL AND NOT confirmed
    AND time_ns BETWEEN :from_ns AND :winner_ns;

-- name: trials_by_arrival
SELECT * FROM trial WHERE task = :task ORDER BY id;

-- name: trials_by_rank
SELECT * FROM trial WHERE task = :task AND rank_ns IS NOT NULL ORDER BY rank_ns, time_ns, id;

-- name: trial_best_audited
SELECT * FROM trial WHERE task = :task AND audit = :audit AND rank_ns IS NOT NULL
ORDER BY rank_ns, time_ns, id LIMIT 1;

-- name: trials
SELECT * FROM trial ORDER BY id;
