// Confines our own work on a job's files, so that no path or link of the job's can lead it outside.
#pragma once

#include "base/sandbox/sandbox_policy.h"

// Calls `work` on a thread that is confined to `folder`, as are the programs that it starts.
// Blocks. Where the policy confines nothing, just calls it. The policy must not change between
// calls.
bool sandbox_call(const struct sandbox_policy *policy, const char *folder,
                  bool (*work)(void *context, struct error *err), void *context, struct error *err);
