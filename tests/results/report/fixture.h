// Stores that look as if the kernel "k" had been tuned, in tune.db.
#pragma once

#include "schema/store/store.h"
#include "tests/support/shell.h"

// JSON has ' for ", here and in configurations. Null members mean the shape {}, the device "cpu"
// and the version "1".
struct pretence {
    const char *spec;
    const char *kernel;
    const char *shape;
    const char *device;
    const char *version;
    const char *default_config;
    struct objective objective;
    const char *origin;

    struct store *store;
    int64_t task;
    size_t trials;
};

void pretend_begin(struct pretence *run);

// Each trial takes 100 ms to build and 10 ms to measure.
void pretend_trial(struct pretence *run, struct outcome outcome, const char *config, ...)
    PRINTF_LIKE(3);
void pretend_end(struct pretence *run);

#define TIMED(ns) ((struct outcome){.status = OUTCOME_OK, .time_ns = (ns)})
#define CUT_OFF(ns) ((struct outcome){.status = OUTCOME_SLOW, .time_ns = (ns)})
#define FAILED(how, why) ((struct outcome){.status = (how), .message = (why)})

// The first line of `tune show ARGUMENTS --json`.
const cJSON *shown(const char *arguments);
double importance_of(const cJSON *task, const char *knob);
