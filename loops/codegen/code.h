// C text with its indentation, and names that clash with none of the user's.
#pragma once

#include "loops/model/model.h"

enum {
    MAX_NESTING = 96
};

struct code {
    struct text text;
    const struct strings *reserved;
    struct strings names; // Those in scope.
    size_t declared;      // How many of them were made before the last line.
    size_t nesting;
    size_t outer_names[MAX_NESTING];
};

void code_line(struct code *code, const char *format, ...) PRINTF_LIKE(2);

// Writes a line and an opening brace. Names made since the last line are the block's.
void code_open(struct code *code, const char *format, ...) PRINTF_LIKE(2);
void code_open_block(struct code *code);
void code_else(struct code *code);
void code_close(struct code *code);

// A name like the formatted one, which stays taken to the end of the block. Numbers may be
// appended.
const char *code_name(struct code *code, const char *format, ...) PRINTF_LIKE(2);

// Takes back all that was written since `earlier` was copied from it.
void code_rewind(struct code *code, const struct code *earlier);

// The text without a pair of parentheses around all of it.
const char *code_bare(const char *text);
