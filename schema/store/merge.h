// What the files of a merge share.
#pragma once

#include "schema/store/query.h"
#include "schema/store/transfer.h"

struct merge {
    struct store *from;
    struct store *to;
    bool is_past; // See store_merge_past().
    struct merge_counts *counts;
};

// Adding the trials of one task to another.
struct trial_merge {
    struct store *to;
    int64_t task;  // In `to`.
    bool is_newer; // The task that they come from was run later, so its audits' terms are newer.
    bool failures_stay;
    struct merge_counts *counts;
};

// `from` may be the store that they go to.
bool merge_trials(const struct trial_merge *merge, struct store *from, int64_t task,
                  struct error *err);

// Adds one of the other store's tasks, with its trials.
bool merge_task(const struct merge *stores, const struct task_record *task, struct error *err);
