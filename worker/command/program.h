// Runs one program to its end or to a limit, and times it. The caller must block SIGCHLD.
#pragma once

#include "base/process.h"

struct program_end {
    bool was_stopped; // At the limit.
    bool was_frozen;  // It or we stood still, so it was ended and nothing here describes it.
    int status;       // As waitpid() gives it.
    double wall_ns;
    struct text output; // Of each stream, the start and the end, with spaces for NULs.
    struct text errors;
};

// `input` is a descriptor, or -1. Kills what the program leaves of its group. Fails if it cannot be
// started, with errno saying why, or if a signal's handler interrupts. Clear `out` either way.
// With `may_stop`, it is no freeze if one of the program's own processes is stopped.
bool program_time(const struct process_options *options, int input, double limit_ns, bool may_stop,
                  struct program_end *out, struct error *err);
void program_end_clear(struct program_end *end);

// These append how it ended, and the last of what it printed.
void program_explain(const struct program_end *end, struct text *out);
void program_quote(const struct program_end *end, struct text *out);
