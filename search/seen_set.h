// Which configurations have been proposed or told, in a few bytes each, and ways to find the rest.
#pragma once

#include "space/walk.h"

enum config_state {
    CONFIG_UNSEEN,
    CONFIG_PENDING,
    CONFIG_TOLD,
    CONFIG_DISCARDED,
};

struct seen_set;

// Borrows the walker and its space.
struct seen_set *seen_set_new(const struct space *space, struct walker *walker);
void seen_set_free(struct seen_set *seen_set);

enum config_state seen_set_state(const struct seen_set *seen_set, const uint32_t *config);

// `state` is not CONFIG_UNSEEN. Returns the previous one.
enum config_state seen_set_mark(struct seen_set *seen_set, const uint32_t *config,
                                enum config_state state);

// An unseen valid configuration: the next in the space's order, or one at random. False if there
// is none. A search uses only one of the two.
bool seen_set_next(struct seen_set *seen_set, uint32_t *config);
bool seen_set_draw(struct seen_set *seen_set, struct rng *rng, uint32_t *config);
