// An extremely randomised regression tree: each node tries one random cut along each axis, and
// keeps the best.
#pragma once

#include "results/report/axes.h"

struct sample {
    const uint32_t *levels; // One an axis.
    double response;
};

struct tree {
    struct tree_node *nodes;
    size_t node_count;
    const struct axes *axes;
};

// Reorders the samples, of which there is at least one. Borrows `axes`.
struct tree tree_grow(const struct axes *axes, struct sample *samples, size_t count,
                      struct rng *rng);
void tree_clear(struct tree *tree);

// The prediction for `levels`, with those of one column taken from `others`. SIZE_MAX takes none.
double tree_predict(const struct tree *tree, const uint32_t *levels, size_t column,
                    const uint32_t *others);
