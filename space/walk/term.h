// What is known of one part of a constraint, while some of its knobs are fixed.
#pragma once

#include "space/expr/bound.h"

enum certainty {
    CERTAINTY_OPEN,    // Only its bound is known.
    CERTAINTY_SETTLED, // No open knob matters, but its value is not held: a list, say.
    CERTAINTY_EXACT,
};

struct term_state {
    struct bound bound;
    struct value value; // If exact. A list or a string is only a token.
    enum certainty certainty;
};

struct term {
    struct term_state state;
    const struct node *node;
    struct term **children; // Null for a leaf or a constant.
    uint32_t first_level;   // Of its knobs. UINT32_MAX if it has none.
    uint32_t number;        // Unique in its group.
    uint32_t leaf;          // A leaf's number in its knob's domain.
};

static inline void term_set_value(struct term *term, struct value value)
{
    term->state = (struct term_state){bound_of_value(value), value, CERTAINTY_EXACT};
}

static inline void term_set_bound(struct term *term, struct bound bound)
{
    term->state.bound = bound;
    term->state.certainty = CERTAINTY_OPEN;
}

// Works a term out anew from its children. Returns roughly how many operations that took.
size_t term_update(struct term *term, const uint32_t *choices);
