// One of `tune`'s commands. commands/NAME.c defines `const struct command command_NAME`.
#pragma once

#include "base/program.h"
#include "cli/kernel_options.h"

// The headings of `tune --help`, in order.
enum command_group {
    GROUP_TUNING,
    GROUP_RESULTS,
    GROUP_STORES,
    GROUP_FARM,
    GROUP_COUNT,
};

// Ends in null.
extern const struct command *const commands[];

extern const struct program cli_program;

// Rows that several commands' option tables share.
// clang-format off
#define OPTION_DB {"db", OPTION_TEXT, "FILE", "the store (default: $TUNE_DB, else tune.db)"}
#define OPTION_JOIN {"join", OPTION_TEXT, "FILE", "use the server that this token file names"}
#define OPTION_SHAPE {"shape", OPTION_LIST, "M=64,N=64", "this shape, in place of the spec's"}
#define OPTION_JSON {"json", OPTION_FLAG, NULL, "print JSON"}
#define OPTION_SEED {"seed", OPTION_INTEGER, "N", "seed for random choices (default: 0)"}
#define OPTION_STRATEGY \
    {"strategy", OPTION_TEXT, "NAME", "anneal (the default), anneal-direct, random or exhaustive"}
// clang-format on
