// The worker's half of a back end: loads a candidate and times calls of it. Warm-up, repetition,
// cut-off and verification happen above it. A runner is used only in a disposable process, which
// may be stopped between runs, and whose end frees whatever it loaded.
#pragma once

#include "schema/records/workload.h"

// All of it outlives the loaded candidate.
struct runner_job {
    const struct workload *workload;
    const struct launch *launch;
    int artifact;         // A descriptor.
    const int *libraries; // One descriptor for each of the workload's.
    void **args;          // In the host's memory: a buffer, or a scalar's value.
    int rounding;         // As fesetround() takes it, or 0 to leave it.
    int *float_flags;     // Gains the exceptions that calls raise.
};

struct runner_ops {
    const char *backend;

    // Null if it fails. An input error is the candidate's fault, and any other the surroundings'.
    void *(*load)(const struct runner_job *job, struct error *err);

    // Calls the kernel `calls` times on what `args` hold now, leaves its outputs there, and gives
    // the nanoseconds that the calls took in all.
    double (*run)(void *loaded, size_t calls);

    // Drops one of the buffers from the device's caches.
    void (*evict)(void *loaded, const void *buffer, size_t size);
};

// Runs set-ups and references too, whatever the back end.
extern const struct runner_ops cpu_runner;

// Null for a back end that this worker lacks.
const struct runner_ops *runner_find(const char *backend);
