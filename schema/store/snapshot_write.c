#include "schema/store/snapshot_text.h"

#include "base/file.h"
#include "base/json.h"

struct writer {
    struct store *store;
    struct snapshot_columns task_columns;
    struct snapshot_columns trial_columns;
    struct text out;
    int status;
};

static sqlite3_stmt *prepare(struct store *store, const char *name, int *status)
{
    sqlite3_stmt *statement = NULL;
    char *sql = query_text(name);
    *status = *status ? *status : sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
    free(sql);
    return statement;
}

struct snapshot_columns snapshot_columns(struct store *store, const char *table)
{
    struct snapshot_columns columns = {0};
    sqlite3_stmt *row = prepare(store, "snapshot_columns", &(int){SQLITE_OK});
    sqlite3_bind_text(row, 1, table, -1, SQLITE_STATIC);
    while (sqlite3_step(row) == SQLITE_ROW) {
        *ARRAY_PUSH(columns.items, columns.count) = (struct snapshot_column){
            xstrdup((const char *)sqlite3_column_text(row, 0)), sqlite3_column_int(row, 1)};
    }
    sqlite3_finalize(row);
    return columns;
}

void snapshot_columns_clear(struct snapshot_columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        free(columns->items[i].name);
    }
    free(columns->items);
}

static void write_text(struct text *out, const char *text)
{
    if (*text == '{' && text_ends_with(text, "}") && !text_has_control(text)) {
        text_add(out, text);
    } else {
        cJSON *string = cJSON_CreateString(text);
        json_write(out, string);
        cJSON_Delete(string);
    }
}

static void write_column(struct text *out, const struct snapshot_column *column, sqlite3_stmt *row,
                         int index)
{
    int type = sqlite3_column_type(row, index);
    bool is_number = type == SQLITE_INTEGER || type == SQLITE_FLOAT;
    if (type == SQLITE_NULL ||
        (is_number && column->is_required && sqlite3_column_double(row, index) == 0)) {
        return;
    }
    text_format(out, "\t%s=", column->name);
    if (is_number) {
        text_add(out, number_text(sqlite3_column_double(row, index)).text);
    } else if (type == SQLITE_TEXT) {
        write_text(out, (const char *)sqlite3_column_text(row, index));
    } else {
        const unsigned char *bytes = sqlite3_column_blob(row, index);
        text_add(out, "x");
        for (int i = 0; i < sqlite3_column_bytes(row, index); i++) {
            text_format(out, "%02x", bytes[i]);
        }
    }
}

static void write_row(struct text *out, const char *table, const struct snapshot_columns *columns,
                      sqlite3_stmt *row)
{
    text_add(out, table);
    size_t next = 0;
    for (int i = 0; next < columns->count && i < sqlite3_column_count(row); i++) {
        if (strcmp(sqlite3_column_name(row, i), columns->items[next].name) == 0) {
            write_column(out, &columns->items[next++], row, i);
        }
    }
    text_add(out, "\n");
}

static bool next_row(struct writer *writer, sqlite3_stmt *rows)
{
    int status = writer->status ? writer->status : sqlite3_step(rows);
    writer->status = status == SQLITE_ROW || status == SQLITE_DONE ? SQLITE_OK : status;
    return status == SQLITE_ROW;
}

// A task's row starts with its id, and its spec's id and document.
static void write_tasks(struct writer *writer)
{
    sqlite3_stmt *tasks = prepare(writer->store, "snapshot_tasks", &writer->status);
    sqlite3_stmt *trials = prepare(writer->store, "snapshot_trials", &writer->status);
    for (int64_t spec = 0; next_row(writer, tasks);) {
        text_add(&writer->out, "\n");
        if (sqlite3_column_int64(tasks, 1) != spec) {
            spec = sqlite3_column_int64(tasks, 1);
            text_add(&writer->out, "spec");
            write_column(&writer->out, &(struct snapshot_column){.name = "document"}, tasks, 2);
            text_add(&writer->out, "\n");
        }
        write_row(&writer->out, "task", &writer->task_columns, tasks);
        sqlite3_bind_int64(trials, 1, sqlite3_column_int64(tasks, 0));
        while (next_row(writer, trials)) {
            write_row(&writer->out, "trial", &writer->trial_columns, trials);
        }
        sqlite3_reset(trials);
    }
    sqlite3_finalize(trials);
    sqlite3_finalize(tasks);
}

bool snapshot_text_write(struct store *store, const char *path, struct error *err)
{
    struct writer writer = {store, snapshot_columns(store, "task"),
                            snapshot_columns(store, "trial"), .status = SQLITE_OK};
    text_format(&writer.out, SNAPSHOT_MARK "%zu\n", migration_count());
    write_tasks(&writer);
    text_add(&writer.out, "\nend\n");
    bool ok = (writer.status == SQLITE_OK || store_fail(store, writer.status, err)) &&
              file_write(path, writer.out.data, writer.out.length, 0444, err);
    snapshot_columns_clear(&writer.trial_columns);
    snapshot_columns_clear(&writer.task_columns);
    text_clear(&writer.out);
    return ok;
}
