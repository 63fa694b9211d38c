// Carries out an order on each of the shapes that share a winner, and reports the weighted total.
#pragma once

#include "base/map.h"
#include "schema/records/order.h"

struct order_runner {
    void (*run)(void *context, const struct order *order, struct report *out); // On one shape.
    void *context;
};

// `memory` starts as {0}, and lasts from order to order. Clear it with map_clear(memory, free).
void shared_order_run(const struct order *order, const struct order_runner *runner,
                      struct map *memory, struct report *out);
