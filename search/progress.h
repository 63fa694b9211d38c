// The stopping rule. It reads only the order of results, so a resumed run agrees with the first.
#pragma once

#include "search/strategy.h"

// Starts as {0}.
struct progress {
    size_t trials;
    size_t last_gain; // The number of the trial that set `mark`; 0 until one is ok.
    double mark;      // The best cost, as of the last gain that counted.
};

// `repeat` says that the configuration has been told before.
void progress_note(struct progress *progress, struct result result, bool repeat);
struct outlook progress_outlook(const struct progress *progress, double space_size);
