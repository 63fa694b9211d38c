// One piece of work for a worker, and what came of it.
#pragma once

#include "base/outcome.h"
#include "base/workload.h"

enum order_kind {
    ORDER_TRIAL,     // One candidate, racing `rival_ns`.
    ORDER_YARDSTICK, // One known candidate, timed briefly to gauge the worker. No cut-off.
    ORDER_FINAL,     // Several, interleaved and timed with care, with local compilation paused.
    ORDER_KIND_COUNT,
};

struct order {
    enum order_kind kind;
    struct digest workload_id; // Equal ids mean equal workloads, so a worker can keep its buffers.
    struct workload workload;
    struct launch *launches;
    size_t launch_count;
    double rival_ns; // The best time so far, as this worker would measure it. 0 if there is none.
    bool no_cutoff;  // Time it in full, however slow.
    bool promising;  // The model rates it highly, so one slow run does not end it.
};

enum report_kind {
    REPORT_MEASURED,     // One outcome for each launch.
    REPORT_BAD_WORKLOAD, // The set-up or reference failed, or its outputs cannot serve.
    REPORT_FAULT,        // Of the surroundings: no memory, a lost helper. Nothing is to blame.
    REPORT_KIND_COUNT,
};

// If a reference that is a candidate crashes, hangs or damages its input while it is itself the
// launch, that is its outcome, and not a bad workload.
struct report {
    enum report_kind kind;
    struct outcome *outcomes;
    size_t outcome_count;
    char *message; // Why nothing was measured, and the mend.
};

void order_clear(struct order *order);
void report_clear(struct report *report);
