// A list of like things on stdout: aligned columns for people, or a JSON object a line.
#pragma once

#include "base/json.h"

// Starts with `headings` and `as_json` set, and the rest zero.
struct listing {
    const char *const *headings; // Ends in null.
    bool as_json;
    struct strings cells;
};

// Adds the next cell, row by row. Whatever would break the line is replaced.
void listing_cell(struct listing *listing, const char *format, ...) PRINTF_LIKE(2);

// Prints the object at once, and deletes it.
void listing_json(cJSON *object);

// Prints the columns, or `if_empty` on stderr, and frees the cells. Prints nothing `as_json`.
void listing_finish(struct listing *listing, const char *if_empty);

// The columns of a terminal that a cell takes.
size_t listing_width(const char *cell);

// "45 s", "12 min", "3.5 h" or "20 days".
struct short_text span_text(double seconds);
