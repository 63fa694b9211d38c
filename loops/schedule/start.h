// The configurations that a device's registers and caches suggest, for the search to start from.
#pragma once

#include "loops/schedule/plan.h"

struct target {
    int64_t vector_bytes;
    int64_t vector_registers;
    int64_t l2_bytes;
};

// Writes a JSON list, likeliest first. `sizes` has the values of the integer arguments.
void start_write(const struct plan *plan, const struct json *sizes, const struct target *target,
                 struct text *out);
