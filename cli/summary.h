// What `tune run` prints at its end, from the store: each task's winner, or its JSON line.
#pragma once

#include "cli/submission.h"

bool summary_print(const struct arguments *args, const struct submission *submission,
                   const struct job_status *job, struct error *err);
