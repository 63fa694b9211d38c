// The sizes and scalars of a starter spec. All differ, and none is 0 or 1, so that a candidate that
// takes one for another, or leaves one out, gives a wrong answer.
#pragma once

#include "base/text.h"
#include "schema/records/shape.h"

// The shape variables that need values, by what they are.
struct dimensions {
    struct strings extents;
    struct strings windows; // These must fit in the extents,
    struct strings strides; // and the extents in these.
};

// Extents get values near `typical`. Clears `dimensions`.
void values_choose_shape(struct shape *shape, struct dimensions *dimensions, int64_t typical);

// The value of a scalar that is no size. `earlier` counts those before it.
struct short_text values_choose_scalar(const struct shape *shape, bool is_real, size_t earlier);
