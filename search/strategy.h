// A way to choose configurations. A new one is a file here and a row of `strategies`.
#pragma once

#include "base/machine/cpu.h"
#include "search/search.h"
#include "search/seen_set.h"

// What every strategy works with. The search keeps the seen set up to date.
struct search_context {
    const struct space *space;
    struct walker *walker;
    struct seen_set *seen_set;
    struct rng rng;
    uint32_t **starts;
    size_t start_count;
    bool has_many_flags; // Of which few are likely to matter.
};

// True if it is ok, and within the limits.
static inline bool result_may_win(struct search_result result)
{
    return result.status == OUTCOME_OK && result.excess <= 0;
}

// Orders results: lower is better, and failures come last.
static inline double result_key(struct search_result result)
{
    return outcome_has_time(result.status) ? result.cost : INFINITY;
}

struct proposal {
    uint32_t *config;
    bool promising;
};

// Only `name` and `ask` are required. `state` is what `create` returned, or else the search
// context.
struct strategy_ops {
    const char *name;
    bool never_converges;

    void *(*create)(struct search_context *context);
    void (*destroy)(void *state);

    void (*set_device)(void *state, struct cpu_vectors vectors); // All 0 for a GPU.

    // Proposes an unseen, valid configuration.
    enum ask (*ask)(void *state, struct proposal *out);

    // An unseen configuration became pending, whoever chose it.
    void (*reserve)(void *state, const uint32_t *config);
    void (*tell)(void *state, const uint32_t *config, struct search_result result);
    void (*charge)(void *state, const uint32_t *config, struct expense expense);
    void (*discard)(void *state, const uint32_t *config);
    void (*hint)(void *state, uint64_t source, const uint32_t *config, struct search_result result);

    // How many unseen configurations its model expects to beat the best.
    double (*expected_better)(void *state);

    // True while another task, from which it has hints, has got further.
    bool (*follows)(void *state);
};

extern const struct strategy_ops strategy_anneal;
extern const struct strategy_ops strategy_anneal_direct;
extern const struct strategy_ops strategy_random;
extern const struct strategy_ops strategy_exhaustive;

// The default comes first. Ends in null.
extern const struct strategy_ops *const strategies[];
