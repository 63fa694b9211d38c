// The type of a scalar, or of each item of a buffer: a number, or several numbers side by side.
#pragma once

#include "base/json.h"
#include "schema/records/workload.h"

enum type_kind {
    TYPE_NUMBER,
    TYPE_BOOL,
    TYPE_COMPLEX,
    TYPE_VECTOR,
    TYPE_STRUCT,
};

// Numbers of one type in a row, within an item. Its expressions borrow from the spec, and may be
// null.
struct type_member {
    char *name; // "pos.x", or empty.
    enum element_type type;
    bool is_bool;
    size_t offset;
    size_t length;
    const cJSON *low; // Its range, or twice its value.
    const cJSON *high;
};

struct type_layout {
    enum type_kind kind;
    char *name;   // A struct's is as the spec gives it.
    char *c_type; // For a typedef, in C after <stdbool.h> or in C++.
    size_t size;
    size_t align;
    struct type_member *members;
    size_t member_count;
};

// The keys that a struct's field may have, ending in null.
extern const char *const spec_field_keys[];

// Any type but a struct. A vector of three takes the room of four, unless it is CUDA's.
bool type_parse(const char *name, bool is_cuda, struct type_layout *out, struct error *err);

// Reads an arg's "type" and "fields", and the values that it gives to members. Clear `out` either
// way.
bool type_read(const struct json *arg, bool is_cuda, struct type_layout *out, struct error *err);
void type_clear(struct type_layout *layout);

// True if an item holds more than one number.
static inline bool type_is_compound(const struct type_layout *layout)
{
    return layout->kind > TYPE_BOOL;
}

// True if an item is just so many elements of its first member's type, all drawn alike. Padding
// may count as elements only in an input.
bool type_is_uniform(const struct type_layout *layout, bool is_input);
