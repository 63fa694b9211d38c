// Finds valid choices for a group of knobs that is too large to count. Each function touches only
// the group's knobs in `config`, and may change them even if it fails.
#pragma once

#include "space/walk/graph.h"

// Draws blindly, which is uniform. True if the draw is valid.
bool sample_uniformly(struct narrowing *narrowing, struct rng *rng, uint32_t *config);

// How many configurations a blind draw chooses from.
double sample_population(const struct narrowing *narrowing);

// Draws each knob from the values that bounds allow, and gives the product of their numbers, or 0
// at a dead end. The mean of that is the group's count, and it is also the weight that would make
// such draws uniform.
double sample_within_bounds(struct narrowing *narrowing, struct rng *rng, uint32_t *config);

// As sample_within_bounds(), but backs out of dead ends for up to `steps`. With `keep`, it tries
// the choices that `config` has first.
bool backtrack_randomly(struct narrowing *narrowing, struct rng *rng, bool keep, uint64_t steps,
                        uint32_t *config);

// The first valid configuration or, with `resume`, the one after the cursors, in the order of a
// graph. False if there is none, or if `step_limit` is passed.
bool backtrack_in_order(struct narrowing *narrowing, struct cursor *cursors, bool resume,
                        uint64_t step_limit, uint32_t *config);
