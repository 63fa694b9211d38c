// Measures an order's launches on a dataset that is ready. These fail only for a fault of the
// surroundings.
#pragma once

#include "schema/records/order.h"
#include "worker/measure/call.h"

struct contest {
    const struct order *order;
    const struct nursery *nursery;
    const struct file_source *files;
    const struct runner_ops *runner;
    struct dataset *dataset;
    const int *artifacts;     // One for each launch,
    struct outcome *outcomes; // as are these.
};

struct race_rules contest_rules(const struct contest *contest);

// Races one launch against the order's rival.
bool contest_trial(const struct contest *contest, size_t index, struct error *err);

// Times them all in turns, with every core claimed. On the processor each has its own process.
bool contest_final(const struct contest *contest, struct error *err);
