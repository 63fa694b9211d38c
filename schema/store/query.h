// Runs the statements of queries/*.sql, each of which follows a line "-- name: NAME". A table of
// fields ties a statement's :parameters and columns, by name, to the members of a struct.
#pragma once

#include "schema/store/connection.h"
#include "schema/store/field.h"

extern const struct store_field task_fields[];
extern const struct store_field trial_fields[];

struct sql_query {
    struct store *store;
    struct statement *statement;
    union map_value *idle; // Where the statement is kept between queries.
    int status;
};

// Borrows the strings of `record` until the query ends. A name always goes with the same fields,
// which are null if it has neither parameters nor columns. Queries may nest.
struct sql_query query_start(struct store *store, const char *name,
                             const struct store_field *fields, const void *record);

// Sets the members that the next row has columns for. Its strings last until the next call.
bool query_next(struct sql_query *query, void *record);

// Reports the first thing that went wrong since query_start(). `err` may be null.
bool query_end(struct sql_query *query, struct error *err);

// All three, for a statement whose rows do not matter.
bool query_run(struct store *store, const char *name, const struct store_field *fields,
               const void *record, struct error *err);

// Sets `out` to a copy of the first row, or to {0} if there is none. Clear it whatever the result.
bool query_task(struct store *store, const char *name, const struct task_record *key,
                struct task_record *out, struct error *err);

// The first column of a statement without parameters. Returns SQLite's status.
int query_integer(struct store *store, const char *name, int64_t *out);

// The statement's text, to be freed.
NEVER_NULL char *query_text(const char *name);

// Finalises the idle statements.
void query_forget_all(struct store *store);
