-- name: job_put
INSERT OR REPLACE INTO job (id, finished, status, request)
VALUES (:id, :finished, :status, :request);

-- name: jobs_trim
DELETE FROM job
WHERE finished AND id <= (SELECT id FROM job WHERE finished ORDER BY id DESC LIMIT 1 OFFSET 1000);

-- name: jobs
SELECT * FROM job ORDER BY id;

-- name: token_put
INSERT OR REPLACE INTO token (name, role, secret_hash, created_at)
VALUES (:name, :role, :secret_hash, :created_at);

-- name: token_remove
DELETE FROM token WHERE name = :name;

-- name: tokens
SELECT * FROM token ORDER BY created_at, name;
