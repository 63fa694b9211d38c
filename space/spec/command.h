// What a spec whose language is "command" adds: a program to tune, in place of a kernel.
#pragma once

#include "space/spec/objective.h"

// Arguments, the environment and templates may have "{KNOB}" in them.
struct spec_command {
    struct strings build; // Each is an argv. Only `run` is never empty.
    struct strings run;
    struct strings check;
    struct strings reset;
    struct strings environment; // "NAME=value".
    struct strings templates;   // Files to read,
    struct strings rendered;    // and the file to make from each.
    struct strings outputs;     // What travels to the worker. Empty for all that was made.
    bool is_incremental;        // A build may start from what an earlier one left.
    struct spec_reading checksum;
    char *expected;             // The checksum's value. Null if the default configuration's serves.
    char *board;                // Null if it runs on the worker's own processor.
    struct strings board_files; // The Makefiles that named the board, if any did.
};

struct spec;

// Sets `spec->command` and `spec->steps`, as far as it has them. Refuses keys that do not suit the
// language.
bool command_read(struct spec *spec, const struct json *root, struct error *err);
void command_free(struct spec_command *command);

// True if a knob or a shape variable has a place in the steps' arguments or environment, or in
// `templates`, which may be null.
bool command_mentions(const struct spec *spec, const char *templates, const char *name);

// If a command's spec names no board, asks make for the Makefile's, and writes the answer into the
// spec's document. So a stored spec is read with neither the Makefile nor make.
bool spec_find_board(struct spec *spec, struct error *err);
