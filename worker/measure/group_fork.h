// A fork whose process group dies with us, however we end.
#pragma once

#include "base/process.h"

// As fork(). The parent gets `process`, for process_stop(). The child gets, in `process->lifeline`,
// a descriptor that it must keep open.
pid_t group_fork(struct process *process);
