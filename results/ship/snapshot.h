// Writes a small, read-only store with what lookups need, and nothing private.
#pragma once

#include "results/ship/kernel_ref.h"

struct snapshot_counts {
    size_t tasks;
    size_t trials;
};

// Takes the best `top` configurations of each of the kernels' tasks, and keeps the results of the
// snapshot that `path` already holds. Closes `from`.
bool snapshot_write(const char *path, struct store *from, const struct kernel_refs *kernels,
                    size_t top, struct snapshot_counts *out, struct error *err);
