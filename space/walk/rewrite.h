// Rewrites constraints so that less needs to be remembered of the knobs fixed so far.
#pragma once

#include "space/layout.h"

// Makes sums and products take their operands in the order of `level_of` their knobs, so that the
// fixed ones make up one subtotal. New operations have `regrouped` set, and mean the same only if
// they work on whole numbers that are far from overflowing.
const struct node *rewrite_order(const struct node *node, const uint32_t *level_of,
                                 struct arena *arena);

// In (a * b + c) % 7, takes the remainder of each operand and subtotal too.
const struct node *rewrite_remainders(const struct space *space, const struct node *node,
                                      struct arena *arena);

// Makes the test a * b * c <= N into c <= N // a // b, as there are far fewer quotients than
// products.
const struct node *rewrite_cap(const struct space *space, const struct node *test,
                               struct arena *arena);

// A new operation like `model`.
struct node *rewrite_pair(const struct node *model, struct node *a, struct node *b,
                          struct arena *arena);

// Its list of children is its own.
struct node *rewrite_copy(const struct node *node, struct arena *arena);

static inline bool node_joins_knobs(const struct node *node)
{
    return node->varies && !node->sole && node->op != OP_COMPREHENSION;
}
