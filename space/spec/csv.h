// Reads the rows of a table as spreadsheets save it: with commas, semicolons or tabs, and any
// line ending.
#pragma once

#include "base/text.h"

struct csv {
    const char *at;
    char separator;
    size_t line; // Where the last row read ends, from 1.
};

// Borrows `text`.
struct csv csv_open(const char *text);

// Replaces `cells` with the next row that is neither blank nor a # comment. Cells are unquoted and
// trimmed. False at the end.
bool csv_next_row(struct csv *csv, struct strings *cells);
