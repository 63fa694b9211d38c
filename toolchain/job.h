// One attempt at a build: a private folder, a deadline, and the programs that run under them.
#pragma once

#include "base/process.h"
#include "toolchain/toolchain.h"

struct job {
    const struct spec *spec;
    const struct build_place *place;
    char *folder;
    const char *workplace;             // Where programs run. Null for the spec's folder.
    const struct strings *environment; // What they get besides. May be null.
    uint64_t deadline_ms;
    bool was_frozen;   // So missing the deadline is not the configuration's fault.
    struct build *out; // Steps add to its commands and output. One that fails sets its status.
};

// Makes a folder inside `parent`, and starts the clock. Call job_end() whatever the result.
bool job_begin(struct job *job, const struct spec *spec, const char *parent,
               const struct build_place *place, struct build *out);
void job_end(struct job *job);

// Sets the status, and puts a line before the output. False.
bool job_fail(struct job *job, enum build_status status, const char *format, ...) PRINTF_LIKE(3);

// A path in the job's folder, to be freed.
NEVER_NULL char *job_path(const struct job *job, const char *name);

bool job_write(struct job *job, const char *path, const char *contents);

// Runs `options->argv` in the job's workplace and place, and under its limits. True if the
// program came to an end by itself, whatever its exit status. Clear `result` either way.
bool job_run(struct job *job, const struct process_options *options, struct process_result *result);

// Runs a compiler or a linker, keeps its messages, and tells whose fault a failure is.
bool job_run_tool(struct job *job, const struct strings *argv);

// Adds a line to the commands.
void job_record(struct job *job, const struct strings *argv);

// A shortcut that fails is undone, so that only the plain way's commands and messages remain.
struct job_mark {
    size_t commands;
    size_t output;
};

struct job_mark job_mark(const struct job *job);

// False, undoing nothing, if the failure was a timeout or a fault.
bool job_undo(struct job *job, struct job_mark mark);
