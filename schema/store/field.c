#include "schema/store/field.h"

#include "base/hash.h"
#include "schema/records/outcome.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "samples are stored as they lie in memory");

const struct store_field *field_find(const struct store_field *fields, const char *name)
{
    for (; fields && fields->name; fields++) {
        if (strcmp(fields->name, name) == 0) {
            return fields;
        }
    }
    return NULL;
}

static int bind_bytes(sqlite3_stmt *statement, int index, const void *bytes, size_t size)
{
    return sqlite3_bind_blob(statement, index, size ? bytes : NULL, (int)size, SQLITE_STATIC);
}

int field_bind(const struct store_field *field, const void *record, sqlite3_stmt *statement,
               int index)
{
    const void *member = (const char *)record + field->offset;
    const struct outcome *outcome = member;
    switch (field->type) {
    case FIELD_INTEGER:
        return sqlite3_bind_int64(statement, index, *(const int64_t *)member);
    case FIELD_REAL:
        return sqlite3_bind_double(statement, index, *(const double *)member);
    case FIELD_BOOL:
        return sqlite3_bind_int(statement, index, *(const bool *)member);
    case FIELD_TEXT:
    case FIELD_KEY:
        return sqlite3_bind_text(statement, index, *(const char *const *)member, -1, SQLITE_STATIC);
    case FIELD_STATUS:
        return sqlite3_bind_text(statement, index, outcome_status_name(outcome->status), -1,
                                 SQLITE_STATIC);
    case FIELD_SAMPLES:
        return bind_bytes(statement, index, outcome->samples,
                          outcome->sample_count * sizeof(double));
    case FIELD_DIGEST:
        return bind_bytes(statement, index, member,
                          digest_is_set(member) ? sizeof(struct digest) : 0);
    }
    return SQLITE_MISUSE;
}

// Copies as much as fits, and returns how much that was.
static size_t read_bytes(sqlite3_stmt *statement, int column, void *out, size_t room)
{
    const void *bytes = sqlite3_column_blob(statement, column);
    size_t size = sqlite3_column_bytes(statement, column);
    size = size < room ? size : room;
    if (size > 0) {
        memcpy(out, bytes, size);
    }
    return size;
}

static const char *read_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

bool field_read(const struct store_field *field, void *record, sqlite3_stmt *statement, int column)
{
    void *member = (char *)record + field->offset;
    struct outcome *outcome = member;
    switch (field->type) {
    case FIELD_INTEGER:
        *(int64_t *)member = sqlite3_column_int64(statement, column);
        break;
    case FIELD_REAL:
        *(double *)member = sqlite3_column_double(statement, column);
        break;
    case FIELD_BOOL:
        *(bool *)member = sqlite3_column_int(statement, column) != 0;
        break;
    case FIELD_TEXT:
    case FIELD_KEY:
        *(const char **)member = read_text(statement, column);
        return field->type == FIELD_TEXT || *(const char **)member;
    case FIELD_STATUS: {
        const char *name = read_text(statement, column);
        return name && outcome_status_parse(name, &outcome->status);
    }
    case FIELD_SAMPLES:
        outcome->sample_count =
            read_bytes(statement, column, outcome->samples, sizeof outcome->samples) /
            sizeof(double);
        break;
    case FIELD_DIGEST:
        *(struct digest *)member = (struct digest){0};
        read_bytes(statement, column, member, sizeof(struct digest));
        break;
    }
    return true;
}
