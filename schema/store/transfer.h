// Moves results between stores, and out of them.
#pragma once

#include "schema/store/store.h"

// Adds the task as it is, and sets its id if it has none.
bool store_task_add(struct store *store, struct task_record *task, struct error *err);

// Updates the descriptive fields of the task that has its id.
bool store_task_describe(struct store *store, const struct task_record *task, struct error *err);

// As store_trial_put(), keeping the trial's rank.
bool store_trial_add(struct store *store, const struct trial_record *trial, struct error *err);

enum store_kind {
    STORE_PLAIN,
    STORE_SNAPSHOT, // Text, and read-only. Equal contents give equal bytes.
};

// Has `fill` write a new store, which then replaces `path` in one step, unless they are equal.
bool store_create(const char *path, enum store_kind kind,
                  bool (*fill)(void *context, struct store *store, struct error *err),
                  void *context, struct error *err);
bool store_is_snapshot(struct store *store);

struct merge_counts {
    size_t tasks;    // Added.
    size_t trials;   // Added.
    size_t replaced; // Trials of which `from` had the better evidence.
    size_t kept;     // Trials of which it did not.
};

// Adds the results of `from`, in one commit, and adds to `counts`. Twice is the same as once.
bool store_merge(struct store *store, struct store *from, struct merge_counts *counts,
                 struct error *err);

// The same for results from the store's past, such as an earlier snapshot's: they do not bring back
// a configuration that has failed since, in a task where others have succeeded.
bool store_merge_past(struct store *store, struct store *from, struct error *err);

// With its trials.
bool store_task_remove(struct store *store, int64_t task, struct error *err);

// Gives back the room of what was removed. Not within a group.
bool store_compact(struct store *store, struct error *err);
