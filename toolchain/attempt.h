// One attempt at a build: a private folder, a deadline, and the programs that run under them.
#pragma once

#include "base/process.h"
#include "toolchain/toolchain.h"

struct attempt {
    const struct spec *spec;
    const struct build_place *place;
    char *folder;
    const char *workplace;             // Where programs run. Null for the spec's folder.
    const struct strings *environment; // What they get besides. May be null.
    uint64_t deadline_ms;
    bool was_frozen;   // So missing the deadline is not the configuration's fault.
    struct build *out; // Steps add to its commands and output. One that fails sets its status.
};

// Makes a folder inside `parent`, and starts the clock. Call attempt_end() whatever the result.
bool attempt_begin(struct attempt *attempt, const struct spec *spec, const char *parent,
                   const struct build_place *place, struct build *out);
void attempt_end(struct attempt *attempt);

// Sets the status, and puts a line before the output. False.
bool attempt_fail(struct attempt *attempt, enum build_status status, const char *format, ...)
    PRINTF_LIKE(3);

// A path in the attempt's folder, to be freed.
NEVER_NULL char *attempt_path(const struct attempt *attempt, const char *name);

bool attempt_write(struct attempt *attempt, const char *path, const char *contents);

// Runs `options->argv` in the attempt's workplace and place, and under its limits. True if the
// program came to an end by itself, whatever its exit status. Clear `result` either way.
bool attempt_run(struct attempt *attempt, const struct process_options *options,
                 struct process_result *result);

// Runs a compiler or a linker, keeps its messages, and tells whose fault a failure is.
bool attempt_run_tool(struct attempt *attempt, const struct strings *argv);

// Adds a line to the commands.
void attempt_record(struct attempt *attempt, const struct strings *argv);

// A shortcut that fails is undone, so that only the plain way's commands and messages remain.
struct attempt_mark {
    size_t commands;
    size_t output;
};

struct attempt_mark attempt_mark(const struct attempt *attempt);

// False, undoing nothing, if the failure was a timeout or a fault.
bool attempt_undo(struct attempt *attempt, struct attempt_mark mark);
