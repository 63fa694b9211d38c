// Estimates a function's work from its loops' bounds, for choosing a reduced problem. Each loop is
// taken at the middle of those around it, and what cannot be analysed counts for nothing.
#pragma once

#include "space/spec/spec.h"

// Adds "operations" and "footprint" to `analysis`, as expressions over the spec's shape. `function`
// is what tune-parse printed.
void work_estimate_add(const struct spec *spec, const cJSON *function, cJSON *analysis);
