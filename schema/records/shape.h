// The sizes of one problem, by name.
#pragma once

#include <stdint.h>

#include "base/json.h"

struct shape_variable {
    char *name;
    int64_t value;
};

// Starts as {0}. Sorted by name.
struct shape {
    struct shape_variable *variables;
    size_t count;
};

void shape_set(struct shape *shape, const char *name, int64_t value);
const int64_t *shape_get(const struct shape *shape, const char *name);
struct shape shape_copy(const struct shape *shape);
bool shape_equal(const struct shape *a, const struct shape *b);
void shape_clear(struct shape *shape);

// True if `whole` has each variable of `part`, with the same value.
bool shape_includes(const struct shape *whole, const struct shape *part);

// Appends "M=64" for each variable.
void shape_words(const struct shape *shape, struct strings *out);

// Each sets the variables that it reads, and keeps the others: "M=64,N=64", or {"M": 64, "N": 64}.
bool shape_parse(struct shape *shape, const char *text, struct error *err);
bool shape_read(struct shape *shape, const struct json *object, struct error *err);

// Reads what shape_json() wrote.
bool shape_from_json(struct shape *shape, const char *json, struct error *err);

// The same two forms. The JSON one is canonical, and is what a store holds.
NEVER_NULL char *shape_text(const struct shape *shape);
NEVER_NULL char *shape_json(const struct shape *shape);

// A shape_json() as people read it: "M=64,N=64".
NEVER_NULL char *shape_json_text(const char *json);
