// A kernel's tuned shapes, by their distance from another with the same variables.
#pragma once

#include "schema/records/shape_index.h"

struct neighbours;

// Takes over `shapes`, which are from shape_json().
NEVER_NULL struct neighbours *neighbours_new(struct strings *shapes);
void neighbours_free(struct neighbours *neighbours);

const struct strings *neighbours_all(const struct neighbours *neighbours);

// The nearest shape that the cursor has not passed, or null. Ties go by the order of the list.
// The cursor starts as {0}.
const char *neighbours_next(struct neighbours *neighbours, const struct shape *shape,
                            struct nearest_shape *cursor);
