// The line that `run --json` and `replay --json` print for a task, written as its trials are read.
#pragma once

#include <stdio.h>

#include "schema/records/outcome.h"

// Starts with all but `trials` set.
struct result_json {
    FILE *out;
    struct objective objective;
    const char *assumptions; // The winner's, as JSON. Null unless it was audited.
    const char *rejected;    // As JSON. May be null.
    size_t trials;
};

// `shape` and the configurations are JSON. `best_config` is null if there is no winner.
void result_json_begin(const struct result_json *result, const char *kernel, const char *device,
                       const char *shape, const char *best_config, double best_cost);
void result_json_trial(struct result_json *result, const char *config,
                       const struct outcome *outcome);
void result_json_end(struct result_json *result, const char *stop_reason);
