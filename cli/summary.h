// What `tune run` and `watch` print at the end: each task's winner, or its JSON line.
#pragma once

#include "cli/console.h"
#include "space/spec/spec.h"

// Follows the job, prints that, and fails unless the job succeeded. `submission` is as for
// client_results(). Closes the console first, so that a private farm does not wait for a pager.
bool summary_follow(const struct arguments *args, struct console *console,
                    const struct submission *submission, int64_t job, struct error *err);

// `assumptions` has a sentence a line, and may be null.
void assumptions_print(const char *assumptions);

// A trial's metrics, other than the objective.
void metrics_print(const struct outcome *outcome, const struct spec *spec);
