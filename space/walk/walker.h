// What a walker is made of.
#pragma once

#include "space/walk/group.h"

struct knob_place {
    struct group *group;
    const struct level *level;
};

enum listing_progress {
    LISTING_NOT_BEGUN,
    LISTING_UNDER_WAY,
    LISTING_OVER,
};

struct walker {
    const struct space *space;
    struct group *groups;
    size_t group_count;
    struct knob_place *places; // For each knob.
    uint32_t *movable;         // The knobs that have a choice.
    size_t movable_count;
    bool sized;

    enum listing_progress listing;
    uint32_t *listed; // The last configuration given.

    // The two ends of the last move, which are known to be valid.
    uint32_t *last_from;
    uint32_t *last_to;
    bool has_moved;
};

// Walks a variant of the space: without the rules that `ignored` marks, and with the choices that
// `pins` gives, other than KNOB_NO_CHOICE. Either may be null. It must not be asked for moves.
struct walker *walker_new_variant(const struct space *space, const bool *ignored,
                                  const uint32_t *pins);

// Makes the configuration valid, keeping as much of it as it readily can.
bool walker_mend(struct walker *walker, struct rng *rng, uint32_t *config);
