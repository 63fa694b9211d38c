// Notices a GPU's clock ramping up from idle, or being throttled, by timing a fixed piece of work.
// That work is also the load that makes it ramp up.
#pragma once

#include <stdbool.h>

// Starts with only the first two set.
struct gpu_clock {
    double (*probe)(void *context); // Does the work, and gives its nanoseconds.
    void *context;
    double usual_ns; // What that takes at the speed at which candidates are timed.
};

// Returns once the clock is back at its usual speed, or has stayed at another, which then becomes
// the usual one.
void gpu_clock_settle(struct gpu_clock *clock);

// True if it now runs far below its usual speed.
bool gpu_clock_is_throttled(const struct gpu_clock *clock);
