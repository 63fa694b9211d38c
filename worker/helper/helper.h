// The process that holds the buffers and forks the measuring children. It never touches the
// network, and never runs a candidate itself.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "base/machine/cores.h"
#include "worker/helper/measurer.h"

struct helper_options {
    int socket;
    int lifeline;
    const struct cores *cores;
    atomic_bool *waiting; // In shared memory: set while the device is someone else's.
    struct measurer_limits limits;
    const char *folder; // For jobs' folders. Null if jobs are not confined.
};

// Answers orders until the socket closes.
_Noreturn void helper_serve(const struct helper_options *options);
