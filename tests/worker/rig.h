// A measurer, and an order for it that a test fills in.
#pragma once

#include "tests/support/suite.h"
#include "tests/worker/kernels/zoo.h"
#include "worker/helper/measurer.h"

enum {
    ZOO_ELEMENTS = 1000,
    ZOO_SCRATCH_ELEMENTS = 10,
};

struct rig {
    struct measurer *measurer;
    struct order order;
    struct report report; // The latest.
    size_t waits;         // How often the measurer said that it was waiting for the device.
    size_t most_waits;    // If not 0, the order is abandoned after this many.
    bool is_impatient;    // It is abandoned at the first report of progress.
};

// With an empty workload. Candidates may allocate 256 MB.
struct rig *rig_new(void);

// With the workload of kernels/zoo.c, which when it BEHAVES is its own reference.
struct rig *rig_new_zoo(void);
void rig_free(struct rig *rig);

// These make a file that the measurer can open. `body` is that of tune_call().
struct digest rig_file(const void *bytes, size_t size);
struct digest rig_kernel(const char *body, const char *flags);

// With default tolerances. The pointer lasts until the next is added.
struct workload_arg *rig_add_arg(struct rig *rig, const char *name, enum element_type type,
                                 enum arg_role role, uint64_t count);

// Of one thread, with all values 0.
struct launch rig_launch(const struct rig *rig, struct digest artifact);
struct launch zoo_launch(const struct rig *rig, enum habit habit, int amount);

// Takes the launches, and sends the order.
const struct report *rig_run(struct rig *rig, const struct launch *launches, size_t count);

// As rig_run(), for one launch that must be measured.
const struct outcome *rig_trial(struct rig *rig, struct launch launch);

// As rig_run(), for a report that must be of this kind. Gives its message.
const char *rig_refusal(struct rig *rig, struct launch launch, enum report_kind kind);

// Makes the workload a new one to the measurer.
void rig_change_workload(struct rig *rig);

// How many runs a zoo kernel that SPINS has begun since this was last asked.
size_t zoo_take_runs(void);

#define assert_status(found, wanted) check_status(found, wanted, __FILE__, __LINE__)
void check_status(const struct outcome *found, enum outcome_status wanted, const char *file,
                  int line);
