// Made-up kernels for strategies to tune.
#pragma once

#include "search/strategy.h"
#include "tests/support/suite.h"

// `members` are a spec's, with ' for ".
struct space *space_of(const char *members);

// The value of a numeric knob, or one part of a compound one.
double knob_value(const struct space *space, const uint32_t *config, size_t knob, size_t part);

typedef struct search_result (*landscape)(const struct space *space, const uint32_t *config);

// Five sizes, 32,768 configurations, and one optimum of cost 1 that is at no edge.
#define BOWL_SIZES "[1, 2, 3, 4, 6, 8, 12, 16]"
#define BOWL_KNOBS                                                                    \
    "'A': " BOWL_SIZES ", 'B': " BOWL_SIZES ", 'C': " BOWL_SIZES ", 'D': " BOWL_SIZES \
    ", 'E': " BOWL_SIZES
struct search_result bowl(const struct space *space, const uint32_t *config);

// Asks for a configuration, which must be ready and valid. It lasts until the test ends.
uint32_t *ask_ready(struct search *search, const struct space *space);

// Asks and tells once.
struct search_result step(struct search *search, const struct space *space, landscape measure);

enum {
    GIVE_UP = 300
};

// The number of the first trial that is ok and costs at most `goal`, or GIVE_UP. Frees the search.
int trials_to_reach(struct search *search, const struct space *space, landscape measure,
                    double goal);

// The mean of that over a few seeds, from cold.
double mean_trials(const struct strategy_ops *strategy, const struct space *space,
                   landscape measure, double goal);
