// Runs variants on chosen shapes, as `tune try` does, on a private farm that starts at first use.
#pragma once

#include "cli/dispatch/library.h"
#include "cli/farm.h"
#include "cli/submission.h"

// Starts with `library` set, and the rest zero.
struct trials {
    const struct library *library;
    struct submission submission;
    struct farm *farm;
};

// Tries the variant, built with `flags`, on each of `shapes`. Fails only if the farm does, or the
// user interrupts. Clear `out` either way.
bool trials_run(struct trials *trials, const struct variant *variant, const struct strings *flags,
                const struct strings *shapes, struct job_status *out, struct error *err);
void trials_end(struct trials *trials);

struct trial_verdict {
    bool passed;
    bool is_kernels_fault; // It gave a wrong answer, or crashed.
    const char *reason;    // Borrowed from the status.
};

// `shape` is one of those that were tried.
struct trial_verdict trial_verdict(const struct job_status *status, const char *shape);
