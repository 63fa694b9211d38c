// Follows a job to its end, through breaks in the link.
#pragma once

#include "cli/farm.h"

enum follow_manner {
    FOLLOW_AS_OWNER,   // Shows progress. Ctrl-C cancels the job, and waits for that.
    FOLLOW_QUIETLY,    // The same, showing only what the job waits for.
    FOLLOW_AS_WATCHER, // Shows progress. Ctrl-C ends the program, and leaves the job running.
};

// Gives the job's last status, which is to be cleared either way.
bool follow_job(struct farm *farm, int64_t job, enum follow_manner manner, struct job_status *out,
                struct error *err);

// True if every task has an ok trial and none failed. Otherwise says what went wrong.
bool follow_verdict(const struct job_status *status, struct error *err);
