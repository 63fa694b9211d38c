// The dashboard's view of the store, through a read-only connection of its own. An answer is kept,
// and is worked out again no sooner than holds all such work to 2% of a core. So a large task's
// plots update less often, and the farm does not pay for them. Safe on any thread.
#pragma once

#include <stdint.h>

#include "base/error.h"

struct results;

// `folder` is the server's. The store is not opened until it is needed.
NEVER_NULL struct results *results_new(const char *folder);
void results_free(struct results *results);

struct results_query {
    const char *kernel; // Null, or an unknown one, means the first.
    int64_t task;       // The one to give in full. An unknown one means the newest.
    const char *held;   // The tag of the answer that the client has, or null.
};

struct results_answer {
    char tag[24];
    char *json; // To be freed. Null if the client has it.
};

// The JSON has "kernels", which are names, and "kernel reports", with the chosen one if there is
// any.
bool results_fetch(struct results *results, const struct results_query *query,
                   struct results_answer *out, struct error *err);
