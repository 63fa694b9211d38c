// A trial's cost as users know it: a time, or the number that a command printed.
#pragma once

#include "base/json.h"
#include "schema/records/outcome.h"

// "8.23 ms", or an objective's name and value.
struct short_text cost_text(double cost, struct objective objective);

// What follows a cost: " ± 1.1% over 7 runs, 249.0 GFLOP/s", as far as it is known.
struct short_text cost_details(const struct outcome *outcome, double flops);

// Adds it to an object: as `time_key`, or as "value" after the objective's name.
void cost_add(cJSON *object, const char *time_key, double cost, struct objective objective);
