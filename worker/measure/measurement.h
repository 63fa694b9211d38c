// Measures an order's launches on any back end: races each, or holds a final among them.
#pragma once

#include "schema/records/order.h"
#include "worker/measure/runner.h"

struct measurement {
    const struct order *order;
    const struct runner *runner;
    struct report *report;   // With an outcome for each launch.
    struct dataset *dataset; // Null where candidates have no buffers, and are verified otherwise.
    bool is_settled;         // Readying the order gave its outcome.
    int *artifacts;          // One for each launch, while they are measured.
};

// A `begin_order` for kernels: finds the order's dataset, or makes it and runs the reference.
bool measurement_find_dataset(struct measurement *measurement, struct error *err);

struct turn_plan measurement_plan(const struct measurement *measurement, size_t index,
                                  enum turn_kind kind);
struct race_rules measurement_rules(const struct measurement *measurement);

// Once the order has begun. Fails only for a fault of the surroundings.
bool measurement_run(struct measurement *measurement, struct error *err);
