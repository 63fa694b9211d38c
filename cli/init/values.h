// The sizes and scalars of a starter spec. All differ, and none is 0 or 1, so that a candidate that
// takes one for another, or leaves one out, gives a wrong answer.
#pragma once

#include "base/shape.h"
#include "base/text.h"

// Sets each of `sizes` near `typical`, and then each of `strides` above all of them.
void values_choose_shape(struct shape *shape, const struct strings *sizes,
                         const struct strings *strides, int64_t typical);

// The value of a scalar that is no size. `earlier` counts those before it.
struct short_text values_choose_scalar(const struct shape *shape, bool is_real, size_t earlier);
