// All that a program says about itself: what --help, its manual pages and its completions show.
#pragma once

#include "base/options.h"

struct command {
    const char *name;
    int group; // Its place among the program's headings.
    struct usage usage;

    // On failure, the error's kind is the exit status, and its message is printed unless empty.
    bool (*run)(const struct arguments *args, struct error *err);
};

struct program {
    const char *name;
    struct usage usage;

    // Each list ends in null. Both are null for a program without commands.
    const struct command *const *commands;
    const char *const *headings;
};
