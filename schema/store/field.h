// Moves the members of a struct to and from SQL values.
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

enum store_field_type {
    FIELD_INTEGER, // int64_t
    FIELD_REAL,
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_KEY,     // Text that is never null when read.
    FIELD_STATUS,  // struct outcome
    FIELD_SAMPLES, // struct outcome
    FIELD_DIGEST,
};

struct store_field {
    const char *name; // Null ends a table.
    enum store_field_type type;
    size_t offset;
};

// clang-format off
#define FIELD(record, member, type) {#member, type, offsetof(struct record, member)}
// clang-format on

// Null if `fields` is null or lacks the name.
const struct store_field *field_find(const struct store_field *fields, const char *name);

// Returns SQLite's status.
int field_bind(const struct store_field *field, const void *record, sqlite3_stmt *statement,
               int index);

// False if the value cannot be one that we wrote.
bool field_read(const struct store_field *field, void *record, sqlite3_stmt *statement, int column);
