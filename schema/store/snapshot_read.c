#include <ctype.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text_file.h"
#include "schema/store/snapshot_text.h"

enum {
    MOST_BYTES = 1 << 30
};

// Its statement takes the columns, and then the id of the row that a row belongs to.
struct table {
    const char *name;
    const char *owner_column;
    struct snapshot_columns columns;
    sqlite3_stmt *insert;
    int64_t last_id;
};

enum {
    SPEC,
    TASK,
    TRIAL,
    TABLE_COUNT
};

bool snapshot_text_recognise(struct store *store)
{
    // Closing a database's file would drop this process's locks on it.
    if (!store->db ||
        (query_integer(store, "schema_version", &(int64_t){0}) & 0xff) != SQLITE_NOTADB) {
        return false;
    }
    char head[32] = "";
    FILE *file = fopen(store->path, "re");
    bool is_read = file && fgets(head, sizeof head, file);
    if (file) {
        fclose(file);
    }
    const char *start = head;
    return is_read && text_file_skip_mark(&start, &(struct error){0}) &&
           text_starts_with(start, SNAPSHOT_MARK);
}

static void table_open(struct table *table, struct store *store)
{
    table->columns = snapshot_columns(store, table->name);
    struct text names = {0};
    struct text values = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        text_format(&names, "\"%s\", ", table->columns.items[i].name);
        text_add(&values, "?, ");
    }
    char *format =
        query_text(strcmp(table->name, "spec") == 0 ? "snapshot_add_spec" : "snapshot_add_row");
    char *sql = xformat(format, table->name, names.data, table->owner_column, values.data);
    sqlite3_prepare_v2(store->db, sql, -1, &table->insert, NULL);
    free(sql);
    free(format);
    text_clear(&values);
    text_clear(&names);
}

static int hex_value(char digit)
{
    return isdigit((unsigned char)digit) ? digit - '0' : digit - 'a' + 10;
}

// Decodes the digits in place.
static bool bind_blob(sqlite3_stmt *insert, int place, char *digits)
{
    size_t length = strspn(digits, "0123456789abcdef");
    if (length % 2 || digits[length]) {
        return false;
    }
    for (size_t i = 0; i < length / 2; i++) {
        digits[i] = (char)(hex_value(digits[2 * i]) << 4 | hex_value(digits[2 * i + 1]));
    }
    return sqlite3_bind_blob(insert, place, digits, (int)(length / 2), SQLITE_STATIC) == SQLITE_OK;
}

static bool bind_value(sqlite3_stmt *insert, int place, char *value)
{
    if (*value == 'x') {
        return bind_blob(insert, place, value + 1);
    }
    if (*value == '{') {
        return text_ends_with(value, "}") &&
               sqlite3_bind_text(insert, place, value, -1, SQLITE_STATIC) == SQLITE_OK;
    }
    cJSON *item = cJSON_ParseWithOpts(value, NULL, true);
    int status = cJSON_IsString(item)
                     ? sqlite3_bind_text(insert, place, item->valuestring, -1, SQLITE_TRANSIENT)
                 : cJSON_IsNumber(item) ? sqlite3_bind_double(insert, place, item->valuedouble)
                                        : SQLITE_MISMATCH;
    cJSON_Delete(item);
    return status == SQLITE_OK;
}

// `cells` come in the columns' order, and may be null.
static bool add_row(struct table *table, char *cells, int64_t owner)
{
    sqlite3_stmt *insert = table->insert;
    sqlite3_clear_bindings(insert);
    char *cell = strsep(&cells, "\t");
    bool ok = true;
    for (size_t i = 0; ok && i < table->columns.count; i++) {
        const struct snapshot_column *column = &table->columns.items[i];
        size_t length = strlen(column->name);
        if (cell && strncmp(cell, column->name, length) == 0 && cell[length] == '=') {
            ok = bind_value(insert, (int)i + 1, cell + length + 1);
            cell = strsep(&cells, "\t");
        } else if (column->is_required) {
            sqlite3_bind_int(insert, (int)i + 1, 0);
        }
    }
    if (owner) {
        sqlite3_bind_int64(insert, (int)table->columns.count + 1, owner);
    }
    int status = ok && !cell ? sqlite3_step(insert) : SQLITE_MISMATCH;
    table->last_id = status == SQLITE_ROW ? sqlite3_column_int64(insert, 0)
                                          : sqlite3_last_insert_rowid(sqlite3_db_handle(insert));
    sqlite3_reset(insert);
    return status == SQLITE_ROW || status == SQLITE_DONE;
}

static bool read_line(struct table *tables, char *line)
{
    const char *name = strsep(&line, "\t");
    if (strcmp(name, "spec") == 0 && !line) {
        tables[SPEC].last_id = 0;
        return true;
    }
    for (size_t i = 0; line && i < TABLE_COUNT; i++) {
        if (strcmp(name, tables[i].name) == 0) {
            return add_row(&tables[i], line, i == SPEC ? 0 : tables[i - 1].last_id);
        }
    }
    return !*name && !line;
}

static bool read_rows(struct store *store, char *rest, struct error *err)
{
    struct table tables[] = {{"spec", .owner_column = "id"},
                             {"task", .owner_column = "spec"},
                             {"trial", .owner_column = "task"}};
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        table_open(&tables[i], store);
    }
    bool ok = true;
    bool has_end = false;
    size_t number = 1;
    for (char *line; ok && (line = strsep(&rest, "\n"));) {
        number++;
        for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]);) {
            *--end = '\0';
        }
        bool is_end = strcmp(line, "end") == 0;
        bool is_conflict = text_starts_with(line, "<<<<<<<");
        has_end |= is_end;
        ok = is_end || read_line(tables, line) ||
             error_input(err, "the snapshot '%s' %s on line %zu", store->path,
                         is_conflict ? "has a merge conflict" : "is damaged", number);
    }
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        sqlite3_finalize(tables[i].insert);
        snapshot_columns_clear(&tables[i].columns);
    }
    return ok && (has_end || error_input(err, "the snapshot '%s' is cut short", store->path));
}

// The rows go into the tables of their own day, which then migrate as a store's would.
bool snapshot_text_load(struct store *store, struct error *err)
{
    struct text text = {0};
    query_forget_all(store);
    sqlite3_close(store->db);
    store->is_copy = true;
    int status =
        sqlite3_open_v2(":memory:", &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    bool ok = (status == SQLITE_OK || store_fail(store, status, err)) &&
              text_file_read(store->path, MOST_BYTES, &text, err);
    char *rest = text.data;
    const char *head = ok && rest ? strsep(&rest, "\n") : "";
    size_t format =
        text_starts_with(head, SNAPSHOT_MARK) ? strtoul(head + strlen(SNAPSHOT_MARK), NULL, 10) : 0;
    ok = ok &&
         (format > 0 || error_input(err, "the snapshot '%s' is damaged on line 1", store->path)) &&
         migration_check_format(store, format, err) &&
         query_run(store, "begin_writing", NULL, NULL, err) &&
         migrate_between(store, 0, format, err) && read_rows(store, rest, err) &&
         migrate_between(store, format, migration_count(), err) &&
         query_run(store, "seal", NULL, NULL, err) && query_run(store, "commit", NULL, NULL, err);
    text_clear(&text);
    return ok;
}
