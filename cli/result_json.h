// The line that `run --json` and `replay --json` print for a task, written as its trials are read.
#pragma once

#include <stdio.h>

#include "base/outcome.h"

struct result_json {
    FILE *out;
    size_t trials;
};

// `shape` and the configurations are JSON. `best_config` is null if there is no winner.
struct result_json result_json_begin(FILE *out, const char *kernel, const char *device,
                                     const char *shape, const char *best_config, double best_ns);
void result_json_trial(struct result_json *result, const char *config,
                       const struct outcome *outcome);
void result_json_end(struct result_json *result, const char *stop_reason);
