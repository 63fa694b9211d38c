// What a lasting child does: it opens a GPU once, and takes turns for one dataset's candidates.
// It rests, stopped, between requests. A candidate that runs wrongly, faults or hangs ends it.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/turn.h"

enum {
    GPU_CHILD_POISONS = 256
};

// The first turn opens the device. Each later one answers a message that holds this, then the
// launch's record, and brings the artifact's descriptor.
struct gpu_child_request {
    enum turn_kind kind;
    struct race_rules rules;
    double timeout_ns;
    unsigned char poisons[GPU_CHILD_POISONS]; // Each arg's, by its index modulo their number.
};

struct gpu_child_options {
    const struct gpu_unit *unit;
    const struct dataset *dataset;
    int screen_artifact;
    int socket;
};

_Noreturn void gpu_child_serve(const struct gpu_child_options *options, struct child_state *state);
