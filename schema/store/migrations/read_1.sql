-- Shows a reader a store of format 1 as the migrations would leave it. Temporary views hide the
-- store's own tables of the same names, and are never written to its file.
PRAGMA temp_store = MEMORY;

CREATE TEMP VIEW trial AS SELECT *, NULL AS audit, NULL AS assumptions FROM main.trial;
