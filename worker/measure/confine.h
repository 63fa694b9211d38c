// Keeps a candidate's mistakes to its own process, and the worker's secrets from it.
#pragma once

#include "worker/measure/turn.h"

// For the helper, whose children inherit the result. Closes every descriptor but the two to keep,
// and resets signals.
void confine_helper(int keep, int keep_too);

// Closes every descriptor but the standard three and those in the list, which ends in -1.
void confine_descriptors(const int *kept);

// For a child. Its output goes to `output`, and it may hold `data_bytes` of private memory.
// It enters the helper's sandbox, if there is one. What it forks dies with it, and does not inherit
// `lock`.
bool confine_child(int output, int lock, double data_bytes);

// From now on, a fault in any thread is noted in the shared state, and ends the process without a
// core.
void confine_record_faults(struct child_state *state);
