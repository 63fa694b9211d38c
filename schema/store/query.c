#include "schema/store/query.h"

#include <assert.h>

static const char queries[] = {
#include "schema/store/queries.sql.inc"
};

enum {
    MAX_FIELDS = 32
};

struct statement {
    sqlite3_stmt *handle;
    int column_count;
    const struct store_field *parameters[MAX_FIELDS];
    const struct store_field *columns[MAX_FIELDS]; // Null where no member takes the column.
};

char *query_text(const char *name)
{
    char *heading = xformat("-- name: %s\n", name);
    const char *start = strstr(queries, heading);
    assert(start);
    free(heading);
    return xstrndup(start, strcspn(start, ";"));
}

static void statement_free(void *memory)
{
    struct statement *statement = memory;
    if (statement) {
        sqlite3_finalize(statement->handle);
        free(statement);
    }
}

static int prepare(struct sql_query *query, const char *name, const struct store_field *fields)
{
    char *text = query_text(name);
    sqlite3_stmt *handle = NULL;
    int status = sqlite3_prepare_v2(query->store->db, text, -1, &handle, NULL);
    free(text);
    if (status != SQLITE_OK) {
        return status;
    }
    struct statement *statement = query->statement = xcalloc(1, sizeof *statement);
    statement->handle = handle;
    for (int i = 0; i < sqlite3_bind_parameter_count(handle); i++) {
        statement->parameters[i] =
            field_find(fields, sqlite3_bind_parameter_name(handle, i + 1) + 1);
        assert(statement->parameters[i]);
    }
    for (int i = 0; i < sqlite3_column_count(handle) && i < MAX_FIELDS; i++) {
        statement->columns[i] = field_find(fields, sqlite3_column_name(handle, i));
        statement->column_count++;
    }
    return SQLITE_OK;
}

struct sql_query query_start(struct store *store, const char *name,
                             const struct store_field *fields, const void *record)
{
    struct sql_query query = {.store = store};
    if (store->group_depth > 0 && sqlite3_get_autocommit(store->db)) {
        query.status = SQLITE_ABORT_ROLLBACK;
        return query;
    }
    query.idle = map_put(&store->statements, name, strlen(name), NULL);
    query.statement = query.idle->pointer;
    query.idle->pointer = NULL;
    query.status = query.statement ? SQLITE_OK : prepare(&query, name, fields);
    for (int i = 0; query.status == SQLITE_OK && query.statement->parameters[i]; i++) {
        query.status =
            field_bind(query.statement->parameters[i], record, query.statement->handle, i + 1);
    }
    return query;
}

bool query_next(struct sql_query *query, void *record)
{
    if (query->status != SQLITE_OK && query->status != SQLITE_ROW) {
        return false;
    }
    struct statement *statement = query->statement;
    query->status = sqlite3_step(statement->handle);
    for (int i = 0; record && query->status == SQLITE_ROW && i < statement->column_count; i++) {
        if (statement->columns[i] &&
            !field_read(statement->columns[i], record, statement->handle, i)) {
            query->status = SQLITE_CORRUPT;
        }
    }
    return query->status == SQLITE_ROW;
}

bool query_end(struct sql_query *query, struct error *err)
{
    int status = query->status;
    bool ok = status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE;
    if (!ok && err) {
        store_fail(query->store, status, err);
    }
    if (query->statement) {
        sqlite3_reset(query->statement->handle);
        statement_free(query->idle->pointer);
        query->idle->pointer = query->statement;
    }
    return ok;
}

bool query_run(struct store *store, const char *name, const struct store_field *fields,
               const void *record, struct error *err)
{
    struct sql_query query = query_start(store, name, fields, record);
    while (query_next(&query, NULL)) {
    }
    return query_end(&query, err);
}

int query_integer(struct store *store, const char *name, int64_t *out)
{
    struct sql_query query = query_start(store, name, NULL, NULL);
    if (query_next(&query, NULL)) {
        *out = sqlite3_column_int64(query.statement->handle, 0);
    }
    return query_end(&query, NULL) ? SQLITE_OK : query.status;
}

void query_forget_all(struct store *store)
{
    map_clear(&store->statements, statement_free);
}
