// A worker's life: ask the server for an order, carry it out, and report with the next request.
#pragma once

#include <stdatomic.h>

#include "base/log.h"
#include "base/map.h"
#include "schema/wire/link.h"
#include "worker/file_cache.h"
#include "worker/helper/measurer.h"

struct worker {
    // Set by the runner, and borrowed.
    struct worker_identity identity;
    struct measurer *measurer;
    struct link *link;
    const char *token_path; // Read again whenever the link fails.
    uint64_t idle_exit_ms;  // 0 for never.
    struct log log;

    atomic_bool stopping;

    // Kept apart, so that a stream of candidates does not push the inputs out.
    struct file_cache artifacts;
    struct file_cache inputs;

    struct map shared_times; // For shared_order_run().
};

// Returns once it is stopped, has idled long enough, or has lost its measurer's helper. Fails only
// if the server will not have it.
bool worker_run(struct worker *worker, struct error *err);

// Has worker_run() finish its order, report and return. Safe on any thread.
void worker_stop(struct worker *worker);
