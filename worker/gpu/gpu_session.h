// The helper's hold on the lasting child that has a GPU open: see tenant.h. It is started when it
// is needed, so one that a candidate has ended is replaced, with a new context, for the next.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/child.h"

// Starts with only the first three members set.
struct resident {
    const struct gpu_unit *unit;
    size_t lane; // Among the workers that share the unit.
    const struct file_source *files;

    struct child child;
    int socket;
    const struct dataset *dataset;
};

// Builds and loads the candidate while the device is free for others, on a core that is not timing.
// As those below, adds what it took to the outcome's `wall_ms`.
enum child_result resident_load(const struct nursery *nursery, const struct turn_plan *plan,
                                struct outcome *out, struct error *err);

// Waits until the device is ours, and with `everything` until all local compilers have paused.
struct resident_claim {
    struct cores_claim gpu;
    struct cores_claim cores;
};

bool resident_claim(const struct nursery *nursery, bool everything, struct resident_claim *claim,
                    struct error *err);
void resident_release(struct resident_claim *claim);

// Takes a turn under the caller's claim. The result is in the slate of the resident's child.
enum child_result resident_take_turn(const struct nursery *nursery, const struct turn_plan *plan,
                                     struct outcome *out, struct error *err);

// Loads the candidate, and takes its turn under a claim of its own.
enum child_result resident_run_alone(const struct nursery *nursery, const struct turn_plan *plan,
                                     struct outcome *out, struct error *err);

// Ends the child, as is due before its dataset changes or is freed. Accepts null.
void resident_dismiss(struct resident *resident);
