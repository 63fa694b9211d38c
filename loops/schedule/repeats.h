// What a plan tells of its function, for whoever runs its candidates.
#pragma once

#include "loops/schedule/plan.h"

// The integer arguments that only count how often the same elements are worked on.
struct strings plan_repeats(const struct plan *plan);

// Whether some schedule rounds differently, through the order of a sum or a vector function.
bool plan_reorders(const struct plan *plan);
