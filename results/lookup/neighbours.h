// A kernel's tuned shapes, by their distance from another: the sum over the variables of the
// squared difference of logarithms. Only shapes with the same variables are neighbours.
#pragma once

#include "schema/records/shape.h"

struct neighbours;

// Takes over `shapes`, which are from shape_json().
NEVER_NULL struct neighbours *neighbours_new(struct strings *shapes);
void neighbours_free(struct neighbours *neighbours);

const struct strings *neighbours_all(const struct neighbours *neighbours);

// Starts as {0}.
struct neighbour_cursor {
    double distance;
    size_t place; // One past the index of the last shape given.
};

// The nearest shape that the cursor has not passed, or null. Ties go by the order of the list.
const char *neighbours_next(struct neighbours *neighbours, const struct shape *shape,
                            struct neighbour_cursor *cursor);
