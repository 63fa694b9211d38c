// Turns Makefiles into one that has no rules, and prints what we want to know as make reads it.
// `make -p` would not do: it loses the order of the rules, which is part of a task's version.
#pragma once

#include "base/text.h"

// What a query prints is a series of replies: this byte, the reply's kind, and its text.
#define MAKE_REPLY "\2"

enum make_reply_kind {
    REPLY_INCLUDE = 'I',
    REPLY_TARGETS = 'T',
    REPLY_PREREQUISITES = 'P',
    REPLY_UNDECIDED = 'U', // A conditional's line, whose outcome depends on a function.
    REPLY_VALUE = 'V',
    REPLY_END = 'E',
};

// Starts with `variable` set, as in makefile_read().
struct make_query {
    const char *variable;
    struct text definitions;
    struct strings undecided; // The rules of all their branches count, and none of the values.
};

// `name` is as the Makefile includes it, or "" for the main file.
void make_query_add_file(struct make_query *query, const char *name, const char *contents);

// The query of the files added since the last call, for make's standard input. To be freed.
NEVER_NULL char *make_query_take(struct make_query *query, const char *main_name);
