// A dataset's buffers on a GPU. They are reset and screened there, and outputs come back only if
// the screen suspects them: the host's comparison has the last word.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/dataset.h"

// Each buffer is followed by a canary. Scalars and scratch have none of these.
struct gpu_buffers_arg {
    void *live;
    void *start;    // What `live` holds before a run.
    void *expected; // And after it. For an input, this is `start`.
};

// Lasts as long as its process.
struct gpu_buffers {
    const struct gpu_ops *ops;
    void *gpu;
    const struct device *device;
    const struct dataset *dataset;
    struct gpu_buffers_arg *args;
    void *screen;          // The kernel.
    void *suspects;        // Its verdicts: a word for each arg.
    void *eviction_buffer; // Larger than the cache. Only for a cold one.
};

// Once the first four members are set: uploads the dataset, and loads the screen from its artifact.
bool gpu_buffers_fill(struct gpu_buffers *buffers, int screen_artifact, struct error *err);

// As gpu_ops.load(), from an artifact.
void *gpu_buffers_load(const struct gpu_buffers *buffers, int artifact, const struct gpu_call *call,
                       struct error *err);

// Uploads the inputs and the outputs' poison again. Until it is replaced, it cannot `compare`.
bool gpu_buffers_refresh(const struct gpu_buffers *buffers, struct error *err);

// As dataset_reset().
bool gpu_buffers_reset(const struct gpu_buffers *buffers, enum arg_role role, struct error *err);

// Drops the buffers from the device's caches.
bool gpu_buffers_evict(const struct gpu_buffers *buffers, struct error *err);

// An input error, with the message for the user, if the kernel changed an input or wrote beyond a
// buffer, or with `compare` if an output is wrong. Outputs that are wrong, or were not compared,
// are left in the dataset.
bool gpu_buffers_check(const struct gpu_buffers *buffers, bool compare, struct error *why);
