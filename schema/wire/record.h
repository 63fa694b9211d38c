// Describes a struct once, so that one table serves to write it as JSON, read it and clear it.
#pragma once

#include "base/hash.h"
#include "base/json.h"

enum field_type {
    FIELD_BOOL,
    FIELD_ENUM,
    FIELD_UINT32,
    FIELD_UINT64,
    FIELD_INT64,
    FIELD_REAL,
    FIELD_TEXT,
    FIELD_STRINGS,
    FIELD_DIGEST,
    FIELD_RECORD,
};

enum field_form {
    FIELD_SINGLE,
    FIELD_LIST,  // A pointer, as ARRAY_PUSH() makes, and a count.
    FIELD_ARRAY, // A fixed array, and a count.
};

struct record_field {
    const char *name; // Null ends a table.
    enum field_type type;
    enum field_form form;
    size_t offset;
    size_t size;                       // Of one value.
    size_t count_offset;               // Of a list's or an array's size_t.
    size_t limit;                      // How many values an enum has, or an array holds.
    const struct record_field *record; // The table of a member that is a struct.
    bool required;                     // Text that may not be null.

    // In a table's last row: what the types cannot say. Called on each object that is read.
    bool (*check)(const void *value, struct error *err);
};

// Members that are zero are left out. Numbers that JSON cannot hold exactly become strings.
void record_write(const struct record_field *record, const void *value, struct text *out);

// `out` starts zeroed. Clear it whether or not this succeeds. Unknown keys are skipped.
bool record_parse(const struct record_field *record, const char *json, size_t length, void *out,
                  struct error *err);

// Frees what the members own. Zeroing the struct is left to the caller.
void record_free(const struct record_field *record, void *value);

// Rows of a table. Each names a member of OWNER, which is defined before the table.
// clang-format off
#define FIELD_MEMBER(member) (((OWNER *)0)->member)
#define FIELD_TYPE_OF(value) _Generic((value), \
    bool: FIELD_BOOL, uint32_t: FIELD_UINT32, uint64_t: FIELD_UINT64, int64_t: FIELD_INT64, \
    double: FIELD_REAL, char *: FIELD_TEXT, struct strings: FIELD_STRINGS, \
    struct digest: FIELD_DIGEST)
#define FIELD_AT(member, value) \
    .name = #member, .offset = offsetof(OWNER, member), .size = sizeof(value)
#define FIELD_OF(member) FIELD_AT(member, FIELD_MEMBER(member))
#define FIELD_COUNTED(member, count, how) \
    FIELD_AT(member, *FIELD_MEMBER(member)), .count_offset = offsetof(OWNER, count), .form = (how)

#define FIELD(member) {FIELD_OF(member), .type = FIELD_TYPE_OF(FIELD_MEMBER(member))}
#define NAMED(key, member) \
    {.name = (key), .offset = offsetof(OWNER, member), .size = sizeof FIELD_MEMBER(member), \
     .type = FIELD_TYPE_OF(FIELD_MEMBER(member))}
#define REQUIRED_TEXT(member) {FIELD_OF(member), .type = FIELD_TEXT, .required = true}
#define ENUM(member, count) {FIELD_OF(member), .type = FIELD_ENUM, .limit = (count)}
#define RECORD(member, inner) {FIELD_OF(member), .type = FIELD_RECORD, .record = (inner)}
#define LIST(member, count) \
    {FIELD_COUNTED(member, count, FIELD_LIST), .type = FIELD_TYPE_OF(*FIELD_MEMBER(member))}
#define RECORD_LIST(member, count, inner) \
    {FIELD_COUNTED(member, count, FIELD_LIST), .type = FIELD_RECORD, .record = (inner)}
#define ARRAY(member, count) \
    {FIELD_COUNTED(member, count, FIELD_ARRAY), .type = FIELD_TYPE_OF(*FIELD_MEMBER(member)), \
     .limit = COUNT_OF(FIELD_MEMBER(member))}
// clang-format on

static inline void *field_place(const struct record_field *field, const void *owner)
{
    return (char *)owner + field->offset;
}

static inline size_t *field_count(const struct record_field *field, const void *owner)
{
    return (size_t *)((char *)owner + field->count_offset);
}

// Value number `index` of a list or an array.
static inline void *field_item(const struct record_field *field, const void *owner, size_t index)
{
    char *place = field_place(field, owner);
    return (field->form == FIELD_LIST ? *(char **)place : place) + index * field->size;
}
