// Command lines. One table drives parsing, checking and --help.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_LIST,    // Text that may be given many times.
    OPTION_INTEGER, // Any whole number.
    OPTION_COUNT,   // A whole number above zero.
    OPTION_NUMBER,  // A number above zero.
};

struct option {
    const char *name; // Without the dashes. Null ends a table.
    enum option_kind kind;
    const char *value; // What --help calls the value.
    const char *help;
};

struct usage {
    const char *operands; // As --help shows them: "SPEC [KNOB=VALUE]...".
    size_t min_operands;
    size_t max_operands;
    const char *summary;
    const char *details; // May be null.
    const char *example;
    const struct option *options;
};

struct arguments {
    const struct usage *usage;
    struct strings operands;
    struct strings *values; // One list an option.
    bool help;              // --help was given, and nothing else was checked.
    bool version;           // The same for --version.
};

// An option that is not in the table counts as not given, so commands can share code.
const struct strings *arguments_list(const struct arguments *args, const char *name);
bool arguments_has(const struct arguments *args, const char *name);
const char *arguments_text(const struct arguments *args, const char *name, const char *fallback);
int64_t arguments_integer(const struct arguments *args, const char *name, int64_t fallback);
double arguments_number(const struct arguments *args, const char *name, double fallback);

// Fails if both options were given.
bool arguments_exclude(const struct arguments *args, const char *one, const char *other,
                       struct error *err);

// Row `index` of its options, which go on with --help and --version. Null after those.
const struct option *usage_option(const struct usage *usage, size_t index);

// All of a `main`: parses, answers --help and --version, calls `run`, and prints its error.
// `argv` starts after the command's name. Returns the exit status.
int program_run(const char *program, const struct usage *usage, char *const *argv,
                bool (*run)(const struct arguments *args, struct error *err));
