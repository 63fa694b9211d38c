// The candidates that a GPU's child has loaded, of which it keeps the latest few.
#pragma once

#include "worker/gpu/gpu.h"
#include "worker/measure/dataset.h"

struct gpu_program {
    struct digest launch;
    void *program;
    void *check; // The library with its check, from dlopen(), or null.
    int check_file;
};

// Starts with only the first two set.
struct gpu_programs {
    const struct gpu *gpu;
    const struct dataset *libraries; // Whose libraries a check may need.
    struct gpu_program *items;       // The most recently used is last.
    size_t count;
};

// These last until the next call of either. Null if it is not loaded, or cannot be.
const struct gpu_program *gpu_programs_recall(struct gpu_programs *programs,
                                              const struct launch *launch);
const struct gpu_program *gpu_programs_load(struct gpu_programs *programs,
                                            const struct launch *launch, int artifact,
                                            struct gpu_calls calls, struct error *err);
