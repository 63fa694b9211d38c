// Which knobs decide the cost. A forest of randomised trees learns the cost from the trials, and a
// knob's importance is how much worse the trees do on trials that they have not seen once that
// knob's values are shuffled. So knobs that act only together count, and a knob that the search
// merely happened to settle on does not.
#pragma once

#include "results/report/axes.h"

enum {
    IMPORTANCE_LEAST_TRIALS = 12 // With a cost.
};

// Writes each column's share, and returns the fraction of the costs' variance that the knobs
// explain. The shares add up to 1, or are all 0 if there are too few trials or no knob stands out
// from the noise. A slow trial counts at its lower bound. Equal tables give equal results.
double importance_find(const struct table *table, const struct axes *axes, double *shares);
