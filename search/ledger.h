// Which configurations have been proposed or told, in a few bytes each, and ways to find the rest.
#pragma once

#include "space/walk.h"

enum standing {
    STANDING_UNSEEN,
    STANDING_PENDING,
    STANDING_TOLD,
    STANDING_DISCARDED,
};

struct ledger;

// Borrows the walker and its space.
struct ledger *ledger_new(const struct space *space, struct walker *walker);
void ledger_free(struct ledger *ledger);

enum standing ledger_standing(const struct ledger *ledger, const uint32_t *config);

// `standing` is not STANDING_UNSEEN. Returns the previous one.
enum standing ledger_mark(struct ledger *ledger, const uint32_t *config, enum standing standing);

// An unseen valid configuration: the next in the space's order, or one at random. False if there
// is none. A search uses only one of the two.
bool ledger_next(struct ledger *ledger, uint32_t *config);
bool ledger_draw(struct ledger *ledger, struct rng *rng, uint32_t *config);
