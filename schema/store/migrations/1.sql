-- A released migration never changes: add the next file, and a row in migrate.c.
PRAGMA application_id = 0x74756e65; -- "tune"

-- Many tasks share a spec's text.
CREATE TABLE spec (
    id INTEGER PRIMARY KEY,
    document TEXT NOT NULL UNIQUE
);

-- Ids are never reused, since claims and other processes hold them across a prune.
CREATE TABLE task (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kernel TEXT NOT NULL,
    version TEXT NOT NULL,
    shape TEXT NOT NULL,
    device TEXT NOT NULL,
    compiler TEXT NOT NULL,
    origin TEXT NOT NULL, -- Empty unless imported.
    generation INTEGER NOT NULL,
    opened_at REAL NOT NULL,
    doubted INTEGER NOT NULL,
    spec INTEGER REFERENCES spec,
    backend TEXT,
    macro_prefix TEXT,
    objective TEXT,
    maximize INTEGER NOT NULL,
    flops REAL NOT NULL,
    default_config TEXT,
    stand_in TEXT,
    device_json TEXT,
    details TEXT,
    UNIQUE (kernel, shape, device, version, compiler, origin, generation)
);
CREATE INDEX task_by_device ON task (kernel, device, origin, opened_at DESC);

CREATE TABLE trial (
    id INTEGER PRIMARY KEY, -- The order of arrival.
    task INTEGER NOT NULL REFERENCES task,
    config TEXT NOT NULL,
    status TEXT NOT NULL,
    time_ns REAL, -- A cost: lower is better. Null for a failure.
    rank_ns REAL, -- Null unless it may win.
    confirmed INTEGER NOT NULL,
    dissents INTEGER NOT NULL,
    samples_ns BLOB, -- Little-endian doubles.
    rival TEXT,
    limit_s REAL NOT NULL,
    launch TEXT,
    worker TEXT,
    build_ms REAL NOT NULL,
    wall_ms REAL NOT NULL,
    measured_at REAL NOT NULL,
    record_hash BLOB, -- Null unless imported.
    message TEXT,
    record TEXT
);
CREATE INDEX trial_by_arrival ON trial (task);
CREATE INDEX trial_by_rank ON trial (task, rank_ns, time_ns) WHERE rank_ns IS NOT NULL;
CREATE UNIQUE INDEX trial_by_config ON trial (task, config) WHERE record_hash IS NULL;
CREATE UNIQUE INDEX trial_by_record ON trial (task, record_hash) WHERE record_hash IS NOT NULL;

CREATE TABLE job (
    id INTEGER PRIMARY KEY,
    finished INTEGER NOT NULL,
    status TEXT,
    request TEXT
);
CREATE INDEX job_finished ON job (id) WHERE finished;

CREATE TABLE token (
    name TEXT PRIMARY KEY,
    role TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_at REAL NOT NULL
) WITHOUT ROWID;

-- A row here makes the store a snapshot, which nothing may write.
CREATE TABLE snapshot (sealed INTEGER NOT NULL);

-- A generation is superseded once a later one has a trial.
CREATE VIEW task_record AS
SELECT id, kernel, version, shape, device, compiler, nullif(origin, '') AS origin, generation,
    opened_at, doubted, backend, macro_prefix, objective, maximize, flops, default_config,
    stand_in, device_json, details,
    (SELECT document FROM spec WHERE spec.id = task.spec) AS spec,
    EXISTS (
        SELECT 1 FROM task AS later JOIN trial ON trial.task = later.id
        WHERE later.kernel = task.kernel AND later.shape = task.shape
            AND later.device = task.device AND later.version = task.version
            AND later.compiler = task.compiler AND later.origin = task.origin
            AND later.generation > task.generation
    ) AS superseded
FROM task;
