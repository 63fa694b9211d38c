// A way to choose configurations. A new one is a file here and a row of `strategies`.
#pragma once

#include "search/ledger.h"
#include "search/search.h"

// What every strategy works with. The search keeps the ledger up to date.
struct terrain {
    const struct space *space;
    struct walker *walker;
    struct ledger *ledger;
    struct rng rng;
};

struct result {
    enum outcome_status status;
    double cost;
};

// Orders results: lower is better, and failures come last.
static inline double result_key(struct result result)
{
    return outcome_has_time(result.status) ? result.cost : INFINITY;
}

struct proposal {
    uint32_t *config;
    bool promising;
};

// Only `name` and `ask` are required. `state` is what `create` returned, or else the terrain.
struct strategy_ops {
    const char *name;
    bool never_converges;

    void *(*create)(struct terrain *terrain);
    void (*destroy)(void *state);

    // Proposes an unseen, valid configuration.
    enum ask (*ask)(void *state, struct proposal *out);

    // An unseen configuration became pending, whoever chose it.
    void (*reserve)(void *state, const uint32_t *config);
    void (*tell)(void *state, const uint32_t *config, struct result result);
    void (*charge)(void *state, const uint32_t *config, struct expense expense);
    void (*discard)(void *state, const uint32_t *config);
    void (*hint)(void *state, uint64_t source, const uint32_t *config, struct result result);

    // True while another task, from which it has hints, has got further.
    bool (*follows)(void *state);
};

extern const struct strategy_ops strategy_anneal;
extern const struct strategy_ops strategy_anneal_direct;
extern const struct strategy_ops strategy_random;
extern const struct strategy_ops strategy_exhaustive;

// The default comes first. Ends in null.
extern const struct strategy_ops *const strategies[];
