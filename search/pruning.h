// Takes the best configuration back towards the default, by delta debugging: a group of knobs is
// reset at once, and split if that costs anything.
#pragma once

#include "search/strategy.h"

struct pruning;

// Borrows the context. A result counts as no worse within `tolerance`, a fraction of the best cost.
struct pruning *pruning_new(struct search_context *context, const uint32_t *default_config,
                            double tolerance);
void pruning_free(struct pruning *pruning);

// Every result, whoever proposed it. One that was discarded comes as a failure.
void pruning_tell(struct pruning *pruning, const uint32_t *config, struct search_result result);

// ASK_EXHAUSTED once nothing more can be dropped from the best so far.
enum ask pruning_ask(struct pruning *pruning, uint32_t *config);
bool pruning_is_done(const struct pruning *pruning);

// The configuration nearest to the default that is no worse than the best. Null until it is asked.
const uint32_t *pruning_result(const struct pruning *pruning, double *cost);
