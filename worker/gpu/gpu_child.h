// What a lasting child does: it opens a GPU once, and takes turns for one dataset's candidates.
// It rests, stopped, between requests. A candidate that runs wrongly, faults or hangs ends it.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/turn.h"

enum {
    TENANT_POISONS = 256
};

// The first turn opens the device. Each later one answers a message that holds this, then the
// launch's record, and brings the artifact's descriptor.
struct tenant_request {
    enum turn_kind kind;
    struct race_rules rules;
    double timeout_ns;
    unsigned char poisons[TENANT_POISONS]; // Each arg's, by its index modulo their number.
};

struct tenancy {
    const struct gpu_unit *unit;
    const struct dataset *dataset;
    int screen_artifact;
    int socket;
};

_Noreturn void tenant_serve(const struct tenancy *tenancy, struct slate *slate);
