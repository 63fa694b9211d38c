// Takes the best configuration back towards the default, by delta debugging: a group of knobs is
// reset at once, and split if that costs anything.
#pragma once

#include "search/strategy.h"

struct pruning;

// Borrows the context.
struct pruning *pruning_new(struct search_context *context, const uint32_t *default_config);
void pruning_free(struct pruning *pruning);

// A result counts as no worse within this fraction of the best cost. It only ever grows once
// pruning has begun, or what was kept could cease to hold.
void pruning_set_tolerance(struct pruning *pruning, double tolerance);

// Every result, whoever proposed it. One that was discarded comes as a failure.
void pruning_tell(struct pruning *pruning, const uint32_t *config, struct search_result result);

// ASK_EXHAUSTED once nothing more can be dropped from the best so far.
enum ask pruning_ask(struct pruning *pruning, uint32_t *config);
bool pruning_is_done(const struct pruning *pruning);

// The configuration nearest to the default that is no worse than the best. Null until it is asked.
const uint32_t *pruning_result(const struct pruning *pruning, double *cost);
