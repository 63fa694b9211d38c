// Measures an order's launches on a dataset that is ready. These fail only for a fault of the
// surroundings.
#pragma once

#include "schema/records/order.h"
#include "worker/measure/call.h"

struct measurement {
    const struct order *order;
    const struct spawner *spawner;
    const struct file_source *files;
    const struct runner_ops *runner;
    struct dataset *dataset;
    const int *artifacts;     // One for each launch,
    struct outcome *outcomes; // as are these.
};

struct race_rules measurement_rules(const struct measurement *measurement);

// Races one launch against the order's incumbent.
bool measurement_trial(const struct measurement *measurement, size_t index, struct error *err);

// Times them all in turns, with every core claimed. On the processor each has its own process.
bool measurement_final(const struct measurement *measurement, struct error *err);
