// Works out why a measuring child did not finish its turn, and who is to blame.
#pragma once

#include "base/text.h"
#include "worker/measure/turn.h"

struct child_ending {
    int status; // From wait4(), as is `usage`.
    struct rusage usage;
    const struct child_state *state;
    const struct binding *binding;
    int output; // A pipe with what it printed.
};

// Sets the candidate's outcome, or fails if the surroundings are to blame.
bool diagnose_child(const struct child_ending *ending, struct outcome *out, struct error *err);

// True if a child that was cut off lost much of that run to page faults, or was off the processor.
bool diagnosis_finds_stall(const struct child_ending *ending);

// Appends the last of what a candidate printed, if it printed anything.
void diagnosis_quote(const struct text *output, const struct text *errors, struct text *out);
