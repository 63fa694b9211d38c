// Which configurations have been proposed or told, in a few bytes each, and ways to find the rest.
#pragma once

#include "space/walk.h"

enum seen_state {
    SEEN_NEVER,
    SEEN_PENDING,
    SEEN_TOLD,
    SEEN_DISCARDED,
};

struct seen_set;

// Borrows the walker and its space.
struct seen_set *seen_set_new(const struct space *space, struct walker *walker);
void seen_set_free(struct seen_set *seen_set);

enum seen_state seen_set_standing(const struct seen_set *seen_set, const uint32_t *config);

// `standing` is not SEEN_NEVER. Returns the previous one.
enum seen_state seen_set_mark(struct seen_set *seen_set, const uint32_t *config,
                              enum seen_state standing);

// An unseen valid configuration: the next in the space's order, or one at random. False if there
// is none. A search uses only one of the two.
bool seen_set_next(struct seen_set *seen_set, uint32_t *config);
bool seen_set_draw(struct seen_set *seen_set, struct rng *rng, uint32_t *config);
