// The kinds of GPU that a private farm is to have.
#pragma once

#include "cli/submission.h"

// Appends those of this machine's that the job's --device names, for its specs' back ends. `worker`
// is the path of tune-worker, which is asked only if there can be any.
void local_gpus_wanted(const char *worker, const struct submission *submission,
                       struct strings *out);

// True if this machine has a device of just this kind.
bool local_gpu_is_present(const char *backend, const char *kind);
