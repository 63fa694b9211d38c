// The helper's hold on the lasting child that has a GPU open: see gpu_child.h. It is started when
// it is needed, so one that a candidate has ended is replaced, with a new context, for the next.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/child.h"

// Starts with only the first three members set.
struct gpu_session {
    const struct gpu_unit *unit;
    size_t lane; // Among the workers that share the unit.
    const struct file_source *files;

    struct child child;
    int socket;
    const struct dataset *dataset;
};

// Builds and loads the candidate while the device is free for others, on a core that is not timing.
// As those below, adds what it took to the outcome's `wall_ms`.
enum child_result gpu_session_load(const struct spawner *spawner, const struct turn_plan *plan,
                                   struct outcome *out, struct error *err);

// Waits until the device is ours, and with `everything` until all local compilers have paused.
struct gpu_session_claim {
    struct cores_claim gpu;
    struct cores_claim cores;
};

bool gpu_session_claim(const struct spawner *spawner, bool everything,
                       struct gpu_session_claim *claim, struct error *err);
void gpu_session_release(struct gpu_session_claim *claim);

// Takes a turn under the caller's claim. The result is in the shared state of the GPU session's
// child.
enum child_result gpu_session_take_turn(const struct spawner *spawner, const struct turn_plan *plan,
                                        struct outcome *out, struct error *err);

// Loads the candidate, and takes its turn under a claim of its own.
enum child_result gpu_session_run_alone(const struct spawner *spawner, const struct turn_plan *plan,
                                        struct outcome *out, struct error *err);

// Ends the child, as is due before its dataset changes or is freed. Accepts null.
void gpu_session_end(struct gpu_session *gpu_session);
