-- A released migration never changes: add the next file, and a row in migrate.c.

-- The terms of the audit that an ok trial passed, or that a wrong one failed.
ALTER TABLE trial ADD COLUMN audit TEXT;
ALTER TABLE trial ADD COLUMN assumptions TEXT; -- A sentence a line.
CREATE INDEX trial_by_audit ON trial (task, audit, rank_ns, time_ns) WHERE audit IS NOT NULL;
