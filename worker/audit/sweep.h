// Tries rounds of values on the contender, and keeps count of those that it has passed.
#pragma once

#include "worker/audit/round.h"
#include "worker/audit/state.h"

struct value_sweep {
    struct audit *audit;
    struct audit_subject *subject;
    const struct audit_subject *tuned; // Null on another size.
    uint64_t seed;
    bool can_fail;         // As the audit's, on this size and on random inputs.
    bool has_passed;       // Some round has.
    bool has_failed;       // The default has, on a round that changed all args.
    struct reach *reaches; // For each arg.
};

size_t count_random_inputs(const struct dataset *dataset);

// Changes all random inputs at once. Where the default does not survive that, as when a product
// overflows, it goes on as the second, which changes each by itself.
void sweep_round(struct value_sweep *sweep, const struct round *round);
void sweep_each_arg(struct value_sweep *sweep, const struct round *round, bool has_failed);

// For a reference that is too slow to run without a reason: the contender must only stay finite.
void sweep_screen(struct value_sweep *sweep, const struct round *round);
