// Finds the shapes that are nearest to a given one, without measuring the distance to them all.
#pragma once

#include "schema/records/shape.h"

enum {
    MOST_NEAREST = 64
};

// Starts as {0}. Its shapes should all have the same variables.
struct shape_index {
    struct indexed_shape *items;
    size_t count;
};

struct nearest_shape {
    int64_t id;
    double distance;
    const struct shape_index *index;
};

// Nearest first, and of two that are as near, the one with the higher id.
struct nearest_shapes {
    size_t wanted; // From 1 to MOST_NEAREST.
    size_t count;
    struct nearest_shape items[MOST_NEAREST];
};

// The sum of the sizes' differences, in powers of two. A variable that one lacks counts as 1.
double shape_distance(const struct shape *a, const struct shape *b);

void shape_index_add(struct shape_index *index, const struct shape *shape, int64_t id);
void shape_index_clear(struct shape_index *index);

// Merges the index's shapes into `nearest`, with `penalty` added to their distances. The answer is
// approximate for a shape that has other variables than they do.
void shape_index_search(const struct shape_index *index, const struct shape *shape, double penalty,
                        struct nearest_shapes *nearest);
