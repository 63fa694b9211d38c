// Carries out orders: fills buffers, runs candidates in disposable processes, verifies and times.
#pragma once

#include "base/sandbox/sandbox_policy.h"
#include "schema/records/order.h"

struct measurer;

struct measurer_limits {
    uint64_t memory_bytes; // What a candidate may allocate. 0 for half of the machine's memory.
    const struct gpu_unit *unit;  // The only device to run candidates on. Null for the processor.
    size_t lane;                  // Among the measurers that share that unit.
    struct sandbox_policy policy; // Its contents are borrowed.
};

// Forks the helper process, so call it before any thread starts and before any secret is read.
struct measurer *measurer_new(const struct measurer_limits *limits, struct error *err);
void measurer_free(struct measurer *measurer);

struct measurer_host {
    void *context;

    // A descriptor of the file with this digest, which the measurer closes, or -1.
    int (*open_file)(void *context, const struct digest *file, struct error *err);

    // Called several times a second during a long order. `waiting` is true while the device is held
    // by someone else. Returning false abandons the order, with REPORT_FAULT.
    bool (*progress)(void *context, bool waiting);
};

// Blocks. Opens a workload's files only when the workload is new to it.
void measurer_run(struct measurer *measurer, const struct order *order,
                  const struct measurer_host *host, struct report *out);

// False once the helper is lost for good, and the worker has to start anew.
bool measurer_alive(const struct measurer *measurer);
