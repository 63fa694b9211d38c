// Gives arrays their dimensions, and references their indices. A flat array that is indexed as
// `i * n + j` becomes one of two dimensions, on the condition that 0 <= j < n.
#pragma once

#include "loops/model/affine.h"

// A reference as it was read, with the terms of each of its subscripts.
struct subscripted {
    struct statement *statement;
    size_t reference;
    struct terms *subscripts;
};

bool subscripts_resolve(struct model *model, const struct strides *strides,
                        const struct subscripted *all, size_t count, struct obstacle *obstacle);
