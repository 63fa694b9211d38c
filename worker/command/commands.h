// Measures an order's launches where they are programs, which need no buffers and no fork of ours.
// Wall times are raced, and meet in finals, by the same rules as a kernel's.
#pragma once

#include "base/map.h"
#include "schema/records/order.h"
#include "worker/measure/child.h"

// What one order leaves for the next. Starts as {0}.
struct command_memory {
    struct map checksums; // By workload.
    struct digest sound;  // The workload whose last run went well, so that no reset is owed.
};

// Fills an outcome for each launch, or else the error.
enum report_kind commands_measure(const struct order *order, const struct spawner *spawner,
                                  const struct file_source *files, struct command_memory *memory,
                                  struct report *report, struct error *err);
