// Rough costs, which rank a nest's alternatives before any has been measured.
#pragma once

#include "loops/schedule/plan.h"

struct estimate {
    const struct model *model;
    size_t vector_bytes;
    double extents[MAX_STATEMENTS][MAX_DEPTH];
};

// `sizes` has the values of integer arguments. It may be absent, or lack some.
struct estimate *estimate_new(const struct model *model, const struct json *sizes,
                              size_t vector_bytes);

// The points that these iterators of a statement span.
double estimate_points(const struct estimate *estimate, size_t statement, unsigned iterators);
double estimate_instances(const struct estimate *estimate, uint64_t members);

// About the cycles that it takes.
double estimate_cost(const struct estimate *estimate, const struct plan_node *node);

// Orders the node's children from the cheapest.
void estimate_sort(const struct estimate *estimate, struct plan_node *choice);

// Whether steps of the iterator reach neighbouring elements.
bool reference_is_contiguous(const struct reference *reference, size_t depth);
