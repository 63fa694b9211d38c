// Confines what is done for one job to the job's folder, and to what a policy grants.
#pragma once

#include "base/sandbox/landlock.h"
#include "base/sandbox/sandbox_policy.h"

struct sandbox;

// Borrows the policy, which must confine. `folder` is absolute, and must lie where the job cannot
// replace it.
NEVER_NULL struct sandbox *sandbox_new(const struct sandbox_policy *policy, const char *folder);
void sandbox_free(struct sandbox *sandbox);

// From now on, the processes that this thread starts are confined, each apart from the others, by
// process_start() or sandbox_enter(). Null ends that.
void sandbox_use(struct sandbox *sandbox);

// The same, and confines the calling thread itself, for good. On failure errno says why.
bool sandbox_confine_thread(struct sandbox *sandbox);

// What a new process has to take on.
struct sandbox_terms {
    const struct ruleset *ruleset; // Null if this thread uses no sandbox.
    char *const *environment;      // Moves caches and temporary files to the job's folder.
};

// For a process that will run `program`, or that is a mere fork if that is null. They last as long
// as the sandbox. On failure errno says why.
bool sandbox_terms(const char *program, struct sandbox_terms *out);

// For a forked child: confines it, and moves it to the job's folder, if its parent uses a sandbox.
// A second call does nothing. With `names_threads` it may write their names in /proc, without which
// CUDA does not start; it must then have closed the descriptors that it inherited.
bool sandbox_enter(bool names_threads);
