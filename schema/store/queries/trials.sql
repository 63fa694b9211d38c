-- A trial is dated after the one that it replaces, whatever the clock says.
-- name: trial_put
INSERT INTO trial (task, config, status, cost, rank, confirmed, dissents, samples, incumbent,
    limit_s, launch, worker, build_ms, wall_ms, measured_at, record_hash, message, record, audit,
    assumptions, memory_limit, suspect, run_ns, metrics)
VALUES (:task, :config, :status, :cost, :rank, :confirmed, :dissents, :samples, :incumbent,
    :limit_s, :launch, :worker, :build_ms, :wall_ms, :measured_at, :record_hash, :message, :record,
    :audit, :assumptions, :memory_limit, :suspect, :elapsed_ns, :metrics)
ON CONFLICT (task, config) WHERE record_hash IS NULL DO UPDATE SET
    status = excluded.status, cost = excluded.cost, rank = excluded.rank,
    confirmed = excluded.confirmed, dissents = excluded.dissents,
    samples = excluded.samples, incumbent = excluded.incumbent, limit_s = excluded.limit_s,
    launch = excluded.launch, worker = excluded.worker, build_ms = excluded.build_ms,
    wall_ms = excluded.wall_ms, message = excluded.message, memory_limit = excluded.memory_limit,
    suspect = excluded.suspect, run_ns = excluded.run_ns, metrics = excluded.metrics,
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
    WHERE task IN tasks AND worker = :worker AND (cost IS NULL OR NOT :failures_only)
);

-- name: trials_settle
UPDATE trial SET rank = :rank
WHERE task = :task AND rank IS NOT NULL AND NOT confirmed
    AND cost BETWEEN :from_cost AND :winner_cost;

-- name: trial_rank
UPDATE trial SET rank = :rank
WHERE task = :task AND config = :config AND record_hash IS NULL AND status = 'ok';

-- name: trials_by_arrival
SELECT *, ifnull(run_ns, cost) AS elapsed_ns FROM trial WHERE task = :task ORDER BY id;

-- name: trials_by_rank
SELECT *, ifnull(run_ns, cost) AS elapsed_ns FROM trial
WHERE task = :task AND rank IS NOT NULL ORDER BY rank, cost, id;

-- name: trial_best_audited
SELECT *, ifnull(run_ns, cost) AS elapsed_ns FROM trial
WHERE task = :task AND audit = :audit AND rank IS NOT NULL ORDER BY rank, cost, id LIMIT 1;

-- name: trials
SELECT *, ifnull(run_ns, cost) AS elapsed_ns FROM trial ORDER BY id;
