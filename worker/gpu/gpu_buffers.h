// A dataset's buffers on a GPU. They are reset and screened there, and outputs come back only if
// the screen suspects them, or they are wanted: the host's comparison has the last word.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/dataset.h"

enum {
    GPU_CANARY_SIZE = 64 << 10
};

// Each buffer is followed by a canary. Scalars and scratch have none of these.
struct gpu_buffers_arg {
    void *live;
    void *start;    // What `live` holds before a run.
    void *expected; // And after it. Null for all but an output that is compared.
};

// Starts with only the first two set.
struct gpu_buffers {
    const struct gpu *gpu;
    struct dataset *dataset;
    struct gpu_buffers_arg *args; // Null until they are allocated.
    bool is_current;              // They hold what the dataset does, so they can be compared.
};

// Leaves none allocated if it fails.
bool gpu_buffers_allocate(struct gpu_buffers *buffers, struct error *err);
void gpu_buffers_release(struct gpu_buffers *buffers);

// Uploads the inputs and the outputs' poison and, to `compare` later, what is expected.
bool gpu_buffers_upload(struct gpu_buffers *buffers, bool compare, struct error *err);

// As dataset_reset().
bool gpu_buffers_reset(const struct gpu_buffers *buffers, enum arg_role role, struct error *err);

// Brings the outputs into the dataset.
bool gpu_buffers_fetch(const struct gpu_buffers *buffers, struct error *err);

// An input error, with the message for the user, if the kernel changed an input or wrote beyond a
// buffer, or with `compare` if an output is wrong. Outputs that are wrong, were not compared, or
// are for a check, are left in the dataset.
bool gpu_buffers_check(const struct gpu_buffers *buffers, bool compare, struct error *why);

// These write and check the canary that follows, on the device, as many bytes as `host` has.
bool gpu_canary_set(const struct gpu *gpu, void *buffer, const struct buffer *host,
                    struct error *err);
bool gpu_canary_check(const struct gpu *gpu, void *buffer, const struct buffer *host,
                      const struct workload_arg *arg, struct error *why);
