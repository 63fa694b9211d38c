// Runs an artifact once on a dataset, in a child, and leaves its outputs there unchecked.
#pragma once

#include "worker/measure/child.h"

struct caller {
    const struct spawner *spawner;
    const struct file_source *files;
};

struct call_result {
    struct lap lap;         // No calls if it did not return.
    int float_flags;        // The exceptions that it raised.
    struct outcome outcome; // Its failure, and in any case what the runs have cost.
};

// `plan` lacks its runner and its artifact. A candidate runs on the worker's device, and anything
// else on its processor. `out` starts as {0}, and may serve several runs.
enum child_result call_once(const struct caller *caller, const struct turn_plan *plan,
                            bool is_candidate, struct call_result *out, struct error *err);
