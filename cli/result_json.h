// The line that `run --json` and `replay --json` print for a task.
#pragma once

#include "client/results.h"

// Needs neither its space nor its spec.
void result_json_print(const struct task_result *task);
