// Runs a worker's GPUs, each as one or more processes that join the server on their own. Those of
// one device take turns at it, so one builds its next candidate while another times.
#pragma once

#include "worker/gpu/gpu.h"

struct lane {
    const struct gpu_unit *unit;
    size_t number;   // Among all of this worker's, from 0.
    bool start_anew; // Set by `serve`, to be run again in a new process.
};

struct lanes_options {
    const struct gpu_units *units;
    size_t lanes_each; // 0 for what suits the unit.
    bool (*serve)(struct lane *lane, const void *context, struct error *err);
    const void *context;
};

// Returns once all lanes have ended, or one has failed, with its error. Passes on SIGTERM and
// SIGINT, and replaces a lane that is killed.
bool lanes_run(const struct lanes_options *options, struct error *err);
