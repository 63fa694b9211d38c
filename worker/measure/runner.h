// How a back end runs its candidates. Racing, finals and the audit are written once, above it.
#pragma once

#include "worker/measure/child.h"
#include "worker/measure/final.h"

struct measurement;

// One back end in a helper.
struct runner {
    const struct runner_ops *ops;
    void *state; // Of `state_size` bytes, zeroed at first. It lasts from one order to the next.
    const struct spawner *spawner;
    const struct file_source *files;
    const struct gpu_unit *unit; // The worker's GPU, or null.
    size_t lane;                 // Among the workers that share it.
};

// These fail only for a fault of the surroundings. Each adds what its turns took to their outcomes'
// `wall_ms`, and puts a candidate's failure there.
struct runner_ops {
    size_t state_size;
    bool starts_unevenly; // So a first attempt gets the longer cut-off of a second.
    double warm_up_ns;    // As in `struct race_rules`.

    // Readies what all of the order's launches run on. An input error means a bad workload.
    bool (*begin_order)(struct measurement *measurement, struct error *err);
    void (*end_order)(struct measurement *measurement); // Whatever the result. May be null.

    // Claims the device, takes the plan's turn, and releases the device. It may ignore a cut-off.
    enum child_result (*run)(const struct runner *runner, const struct turn_plan *plan,
                             struct outcome *out, struct turn_result *result, struct error *err);

    // Between the first and the last of these the device is claimed, and all compilers pause.
    bool (*begin_final)(const struct measurement *measurement, struct final *final,
                        struct error *err);
    enum child_result (*sample)(const struct measurement *measurement, size_t index, double *cost,
                                struct error *err);
    void (*end_final)(const struct measurement *measurement);
};

extern const struct runner_ops cpu_runner;
extern const struct runner_ops gpu_runner;
extern const struct runner_ops command_runner;

struct call_result {
    struct lap lap; // No calls if it did not return.
    double check_ns;
    int float_flags;        // The exceptions that it raised.
    struct outcome outcome; // Its failure, and in any case what the runs have cost.
};

// Runs an artifact once on a dataset, and leaves its outputs there unchecked. `plan` lacks its
// artifact. `out` starts as {0}, and may serve several runs.
enum child_result runner_call(const struct runner *runner, const struct turn_plan *plan,
                              struct call_result *out, struct error *err);
