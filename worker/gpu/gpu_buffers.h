// A dataset's buffers on a GPU. They are reset and screened there, and outputs come back only if
// the screen doubts them: the host's comparison has the last word.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/dataset.h"

// Each buffer is followed by a canary. Scalars and scratch have none of these.
struct mirror_arg {
    void *live;
    void *start;    // What `live` holds before a run.
    void *expected; // And after it. For an input, this is `start`.
};

// Lasts as long as its process.
struct mirror {
    const struct gpu_ops *ops;
    void *gpu;
    const struct device *device;
    const struct dataset *dataset;
    struct mirror_arg *args;
    void *screen;  // The kernel.
    void *doubts;  // Its verdicts: a word for each arg.
    void *ballast; // Larger than the cache. Only for a cold one.
};

// Once the first four members are set: uploads the dataset, and loads the screen from its artifact.
bool mirror_fill(struct mirror *mirror, int screen_artifact, struct error *err);

// As gpu_ops.load(), from an artifact.
void *mirror_load(const struct mirror *mirror, int artifact, const struct gpu_call *call,
                  struct error *err);

// Uploads the inputs and the outputs' poison again. Until it is replaced, it cannot `compare`.
bool mirror_refresh(const struct mirror *mirror, struct error *err);

// As dataset_reset().
bool mirror_reset(const struct mirror *mirror, enum arg_role role, struct error *err);

// Drops the buffers from the device's caches.
bool mirror_evict(const struct mirror *mirror, struct error *err);

// An input error, with the message for the user, if the kernel changed an input or wrote beyond a
// buffer, or with `compare` if an output is wrong. Outputs that are wrong, or were not compared,
// are left in the dataset.
bool mirror_check(const struct mirror *mirror, bool compare, struct error *why);
