// The pairs of statement instances that touch one element, at least one of them to write it.
#pragma once

#include "loops/model/model.h"

struct dependence {
    size_t from; // Statements, of which the first runs first.
    size_t to;
    const struct reference *source;
    const struct reference *sink;
    isl_map *map;
    bool is_flow;      // From a write to a read.
    bool is_reduction; // Both fold a value into the element, with one operation,
    bool commutes;     // and may do so in either order.
};

struct dependences {
    struct dependence *items;
    size_t count;
};

// They are all such pairs, not only neighbours, so those that commute can be left out of an order.
// Without `reorder`, sums and products of reals do not commute.
struct dependences dependences_find(const struct model *model, bool reorder);

// The pairs of `map` that have equal values of the outer `depth` iterators.
isl_map *map_within(isl_map *map, size_t depth);

// Its pairs that lead from one set of instances to another.
isl_map *dependence_between(const struct dependence *dependence, isl_set *from, isl_set *to);
