// Text for people: control characters in users' text stay out of the terminal, and colour is used
// only where it is wanted.
#pragma once

#include <stdio.h>

#include "base/text.h"

// As fprintf(), with control characters replaced.
void terminal_say(FILE *out, const char *format, ...) PRINTF_LIKE(2);

// True for a terminal that can move its cursor.
bool terminal_is_live(FILE *out);
size_t terminal_width(FILE *out);

enum tint {
    TINT_NONE,
    TINT_BOLD,
    TINT_DIM,
    TINT_GOOD,
    TINT_BAD,
};

// As terminal_say(), in colour on a live terminal unless NO_COLOR is set.
void terminal_tint(FILE *out, enum tint tint, const char *format, ...) PRINTF_LIKE(3);
