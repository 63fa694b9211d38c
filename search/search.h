// What to try next. Does no I/O and reads no clock: equal seeds and calls give equal proposals.
// One thread at a time.
#pragma once

#include "schema/records/outcome.h"
#include "space/space.h"

enum {
    SEARCH_MAX_SOURCES = 32 // Of hints. Later ones are ignored.
};

struct search;
struct strategy_ops;

// Null means the default, "anneal". An unknown name is an input error that lists the known ones.
const struct strategy_ops *strategy_find(const char *name, struct error *err);

// Borrows the space.
struct search *search_new(const struct strategy_ops *strategy, const struct space *space,
                          uint64_t seed);
void search_free(struct search *search);

// Says that the costs are times of code on this kind of device: a GPU, unless it is a CPU's kind.
// Other sizes are likely to be good on each. Call it before anything else.
void search_set_device(struct search *search, const char *kind);

enum ask {
    ASK_READY,
    ASK_WAIT,      // Not until a pending configuration has been told or discarded.
    ASK_EXHAUSTED, // Every valid configuration is told, pending or discarded.
};

// Proposes a valid configuration that it has not seen, which is pending from then on. `promising`
// says that the model expects it to come near the best.
enum ask search_ask(struct search *search, uint32_t *config, bool *promising);

// Adds a valid configuration to those that are proposed first, in order, unless they have been
// seen.
void search_start_with(struct search *search, const uint32_t *config);

// For a space of many flags, of which few matter. The search then ends by resetting to the default
// those knobs of the best configuration that gain no more than the tolerance, a fraction of the
// cost that starts as 0. Call the first before any result is told. Pruning begins once the search
// has converged, or is told to wind down.
void search_prune_towards(struct search *search, const uint32_t *default_config);
void search_set_tolerance(struct search *search, double tolerance);
void search_wind_down(struct search *search);

// Makes pending a configuration that the caller chose, such as the default. False if it has been
// seen already.
bool search_reserve(struct search *search, const uint32_t *config);

// Takes any valid configuration, proposed or not, so a run resumes by telling what is stored; that
// is cheap until the next ask. Telling one again replaces its result. Lower is better, and `cost`
// may be zero or negative. It is ignored for a failure, and a lower bound for OUTCOME_SLOW.
void search_tell(struct search *search, const uint32_t *config, enum outcome_status status,
                 double cost);

struct search_result {
    enum outcome_status status;
    double cost;
    double excess; // How far it is past the task's limits: at most 0 within, -INFINITY with none.
};

// As search_tell(), for a task that may have limits. The search learns where they lie.
void search_tell_result(struct search *search, const uint32_t *config, struct search_result result);

// What a trial took. A search that is told puts off configurations that would be slow to build.
struct expense {
    double build_ms;
    double run_ms; // Of all its runs.
};

void search_charge(struct search *search, const uint32_t *config, struct expense expense);

// It turned out to be invalid: it is never proposed again, and teaches the model nothing.
void search_discard(struct search *search, const uint32_t *config);

// A trial from elsewhere (another shape, device or version), fitted to this space, and perhaps not
// valid in it. Costs compare only within one `source`. It may come at any time.
void search_hint(struct search *search, uint64_t source, const uint32_t *config,
                 enum outcome_status status, double cost);

struct outlook {
    bool converged;         // More trials are unlikely to help.
    char reason[160];       // Why, for the user: "no gain above 2% in the last 87 trials".
    double likely_gain;     // The fraction of the best cost that the next trial may save.
    const uint32_t *pruned; // What pruning has left of the best, or null. It lasts until an ask.
    double pruned_cost;
};

// A search that is told a converged run's trials, in their order, converges too, unless its
// model expects far more than the first did.
struct outlook search_outlook(struct search *search);
