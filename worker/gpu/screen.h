// Launches our own kernels, which are in toolchain/templates/screen.cl.
#pragma once

#include "worker/gpu/gpu.h"

enum {
    SCREEN_WORD = sizeof(uint64_t) // What one of its threads looks at.
};

// The parameters of the kernel that compares buffers.
struct screening {
    void *got;
    void *expected;
    uint64_t words;
    uint64_t real_bytes; // How many of the bytes hold reals, which need only be near.
    int32_t fraction_bits;
    float rtol;
    float atol;
    int32_t slot; // Among the suspects.
};

// Once the device is open. A failure of any of these is the surroundings'.
bool screen_load(struct gpu *gpu, int artifact, size_t arg_count, struct error *err);
bool screen_run(const struct gpu *gpu, const struct screening *job, struct error *err);

// Gives a word for each arg, which is not 0 if a run has found it suspect, and clears them.
bool screen_take_suspects(const struct gpu *gpu, int32_t *suspects, struct error *err);

// Drops all buffers from the device's caches.
bool screen_evict(struct gpu *gpu, struct error *err);

// Times a fixed piece of work, of about 100 microseconds, that only the clock's speed affects.
bool screen_spin(const struct gpu *gpu, double *ns, struct error *err);
