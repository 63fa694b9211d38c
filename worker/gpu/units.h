// Finds this machine's OpenCL and CUDA devices.
#pragma once

#include "base/text.h"
#include "worker/gpu/gpu.h"

// Asks the runtime in a child process, so that we may still fork, and a broken driver harms
// nothing.
void units_find(const struct gpu_ops *ops, const char *label, struct gpu_units *out);
void units_clear(struct gpu_units *units);

struct unit_wishes {
    const struct strings *kinds; // As device_kind_matches() takes them. May be empty.
    int64_t index;               // Negative for any.
};

// Drops the units that are not wanted. Fails if that leaves none, or several kinds unasked for.
bool units_choose(struct gpu_units *units, const char *backend, const struct unit_wishes *wishes,
                  struct error *err);

// For `tune-worker --devices`.
void units_print(const struct gpu_units *units, const char *backend);
