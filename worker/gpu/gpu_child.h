// What a lasting child does: it opens a GPU once, and takes turns for one kernel's candidates, on
// any of its shapes. It rests, stopped, between requests. A candidate that runs wrongly, faults or
// hangs ends it.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/turn.h"

// The first turn opens the device. Each later one answers two messages: one from
// gpu_datasets_send(), and one that holds this, then the launch's record, and brings the artifact's
// descriptor. TURN_LOAD puts no work on a GPU, so it needs no claim on it.
struct gpu_child_request {
    enum turn_kind kind;
    struct race_rules rules;
    double timeout_ns;
    bool skips_call;
};

struct gpu_child_options {
    const struct gpu_unit *unit;
    const struct dataset *dataset; // Any of the kernel's. Its libraries are open.
    int screen_artifact;
    int socket;
};

_Noreturn void gpu_child_serve(const struct gpu_child_options *options, struct child_state *state);
