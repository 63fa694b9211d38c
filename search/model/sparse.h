// A linear model in which most effects are zero, for spaces of many flags. A Gaussian process over
// ranks needs several times the trials to find the few that matter.
#pragma once

#include "search/model/trials.h"

enum {
    SPARSE_MOST_CHOICES = 16 // A knob with more is left as the best trial has it.
};

// Changes the knobs of `centre`, the best trial, that one draw from the model's posterior expects
// to gain (Thompson sampling), and a few others. With `exploits`, it changes only those that most
// draws agree on. The result may be invalid, or seen. There must be a trial.
void sparse_propose(const struct space *space, const struct trials *trials, const uint32_t *centre,
                    bool exploits, struct rng *rng, uint32_t *out);
