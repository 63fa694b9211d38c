// Builds a task's kernel for a problem that is not quite the task's: with other flags, or on
// another shape.
#pragma once

#include "daemon/tasks/task_run.h"

// On a pool thread. `config` is JSON, or null for the reference. Empty if it does not build.
struct text side_build(const struct task_run *task, const struct problem *problem,
                       const char *config, const struct build_place *place);
