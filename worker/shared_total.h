// Makes one report of those on the shapes that share a winner.
#pragma once

#include "schema/records/order.h"

struct shape_result {
    const struct order *order;
    struct report report;
};

// The first `done` of `count` shapes were run. A launch fails if it fails on any, and is slow if it
// is on any, or if shapes are left. Its time and objective are weighted totals. Of any other metric
// it gets the largest and the least.
struct report shared_total(const struct shape_result *shapes, size_t done, size_t count);
