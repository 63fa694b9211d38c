// The results of one task, ranked. The model sees ranks alone, so it is blind to outliers, to the
// unit and sign of a cost, and to how slow a slow trial was.
#pragma once

#include "base/map.h"
#include "search/strategy.h"

struct trial {
    uint32_t *config;
    struct search_result result;
    uint64_t arrival;
};

// Starts as {.config_size = ...}.
struct trials {
    size_t config_size;
    struct map by_config;
    struct trial **ranked; // Best first. Failures come last.
    size_t count;
    uint64_t arrivals;
};

// Adds a result, or replaces the configuration's earlier one.
void trials_put(struct trials *trials, const uint32_t *config, struct search_result result);
void trials_remove(struct trials *trials, const uint32_t *config);
const struct trial *trials_find(const struct trials *trials, const uint32_t *config);
void trials_clear(struct trials *trials);

// The trial's rank as a normal score: higher is better, and equal results share one.
float trials_score(const struct trials *trials, const struct trial *trial);

// The score of a trial that is clearly the best, of those within the limits. There must be a trial.
float trials_top_score(const struct trials *trials);

// How many trials have this cost or a lower one, and the score between so many and the rest.
size_t trials_count_up_to(const struct trials *trials, double cost);
float trials_score_between(const struct trials *trials, size_t count);

// Chooses at most `limit` that stand for them all: the best, the newest and a spread of the rest.
// The best comes first. Returns how many.
size_t trials_select(const struct trials *trials, size_t limit, const struct trial **out);
