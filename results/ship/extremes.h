// Picks the trials that some limit on one metric would make the best.
#pragma once

#include "schema/records/outcome.h"

// Starts as {0}.
struct extremes {
    char *lows; // Of each metric so far, as an outcome's metrics.
    char *highs;
};

// Takes ok trials, best first. True if this one has a lower or a higher value of some metric, or a
// shorter time, than all before it.
bool extremes_take(struct extremes *extremes, const struct outcome *outcome);
void extremes_clear(struct extremes *extremes);
