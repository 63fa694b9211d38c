// Finds the shapes that are nearest to a given one, without measuring the distance to them all.
//
// The distance is Euclidean, between the logarithms of the sizes, so a doubling of one size is 1. A
// variable that only one of the two shapes has counts as a doubling.
#pragma once

#include "schema/records/shape.h"

enum {
    MOST_NEAREST = 64
};

// Starts as {0}. Its shapes all have the same variables.
struct shape_index {
    struct shape pattern; // The first one.
    char *points;
    size_t count;
    size_t sorted_count;
};

struct nearest_shape {
    int64_t id;
    double distance;
    const struct shape_index *index;
};

// Nearest first, and of two that are as near, the one with the higher id.
struct nearest_shapes {
    size_t wanted;                     // From 1 to MOST_NEAREST.
    const struct nearest_shape *after; // If set, only shapes that come after it are found.
    size_t count;
    struct nearest_shape items[MOST_NEAREST];
};

// A logarithm that also takes zero and negative sizes.
double shape_log_size(int64_t size);

void shape_index_add(struct shape_index *index, const struct shape *shape, int64_t id);
void shape_index_clear(struct shape_index *index);

// Merges the index's shapes into `nearest`, with `penalty` added to their distances. The answer is
// approximate for a shape that lacks one of their variables.
void shape_index_search(struct shape_index *index, const struct shape *shape, double penalty,
                        struct nearest_shapes *nearest);
