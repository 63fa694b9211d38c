// Decides which stale tasks may be dropped. Without its spec, a kernel's tasks are judged by its
// last run, which may be of an edit or a compiler that has been given up since.
#pragma once

#include "base/map.h"
#include "results/lookup/stored_tasks.h"

// Starts as {0}.
struct prune_policy {
    struct map in_use;    // Ids of the tasks that a spec at hand would use.
    struct map confirmed; // Kernels for which such a task has finished with a winner.
};

// Spares the tasks that the subject's spec would use.
bool prune_policy_consult(struct prune_policy *policy, struct store *store,
                          struct lookup_subject subject, struct error *err);
void prune_policy_clear(struct prune_policy *policy);

// True if it is stale, no spec here uses it, and it is not a shape's only result under a version
// that may yet be the right one.
bool prune_policy_allows(const struct prune_policy *policy, const struct stored_task *stored);

// Drops the tasks that no run is using, and leaves just those in the list.
bool prune_tasks(struct store *store, struct trial_counts *tasks, size_t *count, struct error *err);
