// When a search with a model may stop: once the odds are low that its best is over 5% from the
// optimum. In spaces of many millions they never are, and the count of progress.h stops it.
#pragma once

#include <stdbool.h>

struct stop_rule {
    double least_idle; // Trials since the last gain, before the odds are asked.
    double odds_factor;
};

extern const struct stop_rule stop_rule_on_cpu; // For a kernel's time.
extern const struct stop_rule stop_rule_elsewhere;

// `expected_better` is how many unseen configurations the model expects to beat the best.
bool stop_rule_holds(const struct stop_rule *rule, double space_size, double idle,
                     double expected_better);
