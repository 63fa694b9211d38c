// What an expression gives and a knob holds. A value borrows its text or items from an arena.
#pragma once

#include "base/json.h"
#include "space/expr/arena.h"

enum value_kind {
    VALUE_INTEGER,
    VALUE_BOOLEAN, // Counts as the integer 0 or 1.
    VALUE_REAL,    // Always finite.
    VALUE_NONE,
    VALUE_STRING,
    VALUE_LIST,  // Or a tuple.
    VALUE_FAULT, // Where Python would raise an exception.
};

enum fault {
    FAULT_ZERO_DIVISION,
    FAULT_OVERFLOW,
    FAULT_TYPE,
    FAULT_INDEX,
    FAULT_DOMAIN,
    FAULT_LIMIT,
};

enum {
    VALUE_MAX_LENGTH = 1 << 20
};

struct value {
    enum value_kind kind;
    union {
        uint32_t length; // Of a list or a string.
        enum fault fault;
    };
    union {
        int64_t integer; // For a fault, its place in the expression's text, or -1.
        double real;
        const char *string;
        const struct value *items;
    };
};

static inline struct value value_integer(int64_t integer)
{
    return (struct value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline struct value value_boolean(bool truth)
{
    return (struct value){.kind = VALUE_BOOLEAN, .integer = truth};
}

static inline struct value value_list(const struct value *items, size_t length)
{
    return (struct value){.kind = VALUE_LIST, .length = length, .items = items};
}

static inline struct value value_fault(enum fault fault)
{
    return (struct value){.kind = VALUE_FAULT, .fault = fault, .integer = -1};
}

static inline bool value_is_whole(struct value value)
{
    return value.kind <= VALUE_BOOLEAN;
}

static inline bool value_is_number(struct value value)
{
    return value.kind <= VALUE_REAL;
}

static inline double value_number(struct value value)
{
    return value.kind == VALUE_REAL ? value.real : (double)value.integer;
}

// As Python's bool(). A fault is false.
static inline bool value_is_true(struct value value)
{
    if (value_is_whole(value)) {
        return value.integer != 0;
    }
    return value.kind == VALUE_REAL ? value.real != 0 : value.kind != VALUE_FAULT && value.length;
}

// An overflow unless `real` is finite.
struct value value_real(double real);

// An integer if `real` is whole and fits, else as value_real().
struct value value_simplest(double real);
struct value value_string(const char *text, size_t length, struct arena *arena);
struct value value_copy(struct value value, struct arena *arena);

// Negative, zero or positive: Python's order where it has one, and by kind where it has none.
int value_order(struct value a, struct value b);

// Sorts, keeping equal values in their order.
void value_sort_indexes(const struct value *values, uint32_t *indexes, size_t count);

// The place of the first item that equals `wanted`, or the list's length.
uint32_t value_find(struct value list, struct value wanted);

// A fault for an object.
struct value value_from_json(const cJSON *item, struct arena *arena);
void value_write_json(struct text *out, struct value value);
