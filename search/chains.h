// Simulated annealing on the cost model: chains roam the valid configurations with expected
// improvement as their energy, and keep their best unseen find.
#pragma once

#include "search/model/limit_model.h"

struct chains;

// Borrows all three.
struct chains *chains_new(struct search_context *context, struct model *model,
                          struct limit_model *limits);
void chains_free(struct chains *chains);

// Forgets what they have visited. From now on their best find is written to `out`.
void chains_reset(struct chains *chains, struct proposal *out);
bool chains_have_proposal(const struct chains *chains);

// If `start` is invalid, the first move leads to a valid configuration near it.
void chains_run_one(struct chains *chains, const uint32_t *start, int moves);

// Runs them from the best trials, from history's and from anywhere. Returns how many of the unseen
// configurations that they visited are expected to beat the best.
float chains_run_all(struct chains *chains);
