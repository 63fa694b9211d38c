// As much of Markdown as the manual's checks need. All results last until the test ends.
#pragma once

#include "tests/support/manual.h"

// These lists end in null.
struct markdown {
    char **code;    // Spans in backticks, and the lines of shell and Make blocks.
    char **links;   // Their targets.
    char **anchors; // Of the headings, as GitHub makes them.
};

struct markdown markdown_read(const char *page);

// The first group of each match of a POSIX extended expression, in a list that ends in null.
char **all_matches(const char *text, const char *pattern);
