// What `tune run` and `watch` print at the end: each task's winner, or its JSON line.
#pragma once

#include "base/options.h"
#include "client/submission.h"

// For a job that another client submitted, `submission` is null, and the store gives the specs.
bool summary_print(const struct arguments *args, const struct submission *submission,
                   const struct job_status *job, struct error *err);
