// The process that holds the buffers and forks the measuring children. It never touches the
// network, and never runs a candidate itself.
#pragma once

#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>

#include "base/machine/cores.h"
#include "worker/measure/measurer.h"

enum {
    HELPER_ABANDON_SIGNAL = SIGUSR1 // Ends the wait that the helper is in, and with it the order.
};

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
