// What an auditing child does in place of a single call. Each stops at the first outputs that are
// off, and leaves them for the helper to judge.
#pragma once

#include "worker/measure/turn.h"

// First on the inputs of the plan's other dataset, copied into the same buffers.
void call_after_other_values(struct turn *turn);

// Before and after a call on the other dataset.
void call_around_other_size(struct turn *turn);

// Often enough for a race among its own threads to show.
void call_repeatedly(struct turn *turn);

// While a second thread calls it on the other dataset.
void call_from_two_threads(struct turn *turn);
