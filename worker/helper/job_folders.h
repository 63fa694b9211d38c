// On a worker that confines jobs, each workload has a folder: the only place where its candidates
// may write, and where a GPU's runtime keeps what it has compiled.
#pragma once

#include "base/hash.h"
#include "base/sandbox/sandbox.h"

struct job_folders {
    const struct sandbox_policy *policy;
    const char *root;        // Null if jobs are not confined.
    struct strings recent;   // The folders that exist. The last was used last.
    struct sandbox *sandbox; // For that one.
};

// Confines the children that are started from now on to this workload's folder.
bool job_folders_use(struct job_folders *folders, const struct digest *workload, struct error *err);
