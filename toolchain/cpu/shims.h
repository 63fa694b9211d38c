// The shims that a task has compiled, each of which serves all of its candidates that need it.
#pragma once

#include <pthread.h>

#include "base/map.h"
#include "toolchain/cpu/host.h"

// Any number of threads may use it.
struct shims {
    pthread_mutex_t lock;
    struct map objects; // Their paths.
};

void shims_init(struct shims *shims);
void shims_clear(struct shims *shims);

// Appends the shim that calls `symbol`.
bool shims_add(struct shims *shims, const struct host *host, struct attempt *attempt,
               const struct settings *settings, const char *symbol, struct strings *objects);
