// The file of C that `tune run FILE.c` leaves behind.
#pragma once

#include "base/options.h"
#include "client/results.h"

// Refuses an --output that cannot be honoured, before any time is spent.
bool run_output_check(const struct arguments *args, struct error *err);

// Writes the task's winner to --output, or else to a name in the current folder that holds no file
// of the user's, and says how to compile it.
bool run_output_write(const struct arguments *args, const struct task_result *task,
                      struct error *err);
