// A Makefile's variables, in a map from their names, and the text that they expand to.
#pragma once

#include "base/map.h"

// Stands for text that only make could work out, such as a function's result.
#define MAKE_UNKNOWN "\1"

enum make_origin {
    MAKE_FROM_FILE,
    MAKE_FROM_COMMAND_LINE,
    MAKE_FROM_OVERRIDE,
};

// Carries out "NAME = value", with any of make's operators. False if `line` is no assignment.
// Unless it `is_certain` to happen, the value becomes unknown.
bool make_assign(struct map *variables, const char *line, enum make_origin origin, bool is_certain);

// As it was assigned, or null.
const char *make_lookup(const struct map *variables, const char *name);

// The first `length` bytes of `text`, expanded and trimmed, to be freed.
char *make_expand(const struct map *variables, const char *text, size_t length);

// As strcspn(), but it passes over whatever is in brackets.
size_t make_span(const char *text, const char *stops);

void make_variables_clear(struct map *variables);
