// Rewrites constraints so that less needs to be remembered of the knobs fixed so far.
#pragma once

#include "space/layout.h"

// Makes sums and products take their operands in the order of `level_of` their knobs, so that the
// fixed ones make up one subtotal. New operations have `regrouped` set, and mean the same only if
// they work on whole numbers that are far from overflowing.
const struct node *rewrite_order(const struct node *node, const uint32_t *level_of,
                                 struct arena *arena);

// In (a * b + c) % 7, takes the remainder of each operand and subtotal too, where that means the
// same.
const struct node *rewrite_remainders(const struct space *space, const struct node *node,
                                      struct arena *arena);
