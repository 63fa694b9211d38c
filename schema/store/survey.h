// What a store holds, in outline. All but the shapes take the same time in a store of any size.
#pragma once

#include "base/text.h"
#include "schema/store/store.h"

// Appends the kernels' names, sorted.
bool store_kernels(struct store *store, struct strings *out, struct error *err);

// For each device that has the kernel, its newest task: if there is any, one that we measured, and
// of those one that has results. But `compiler` is the last that built anything there. Of the other
// members only those of a `struct tuned_device` are read.
bool store_each_device(struct store *store, const char *kernel,
                       void (*visit)(void *context, const struct task_record *last), void *context,
                       struct error *err);

// Appends the shapes of the filter's kernel, device and version, sorted. With no version, those of
// the imported tasks.
bool store_shapes(struct store *store, const struct task_filter *filter, struct strings *out,
                  struct error *err);

// The tasks of the filter's kernel, shape and device that are not superseded, in no order. Quicker
// than store_each_task(), but of their strings only version, compiler, origin and objective are
// read.
bool store_each_outline(struct store *store, const struct task_filter *filter,
                        void (*visit)(void *context, const struct task_record *task), void *context,
                        struct error *err);

struct trial_counts {
    int64_t task;
    int64_t trials;
    int64_t ok;
};

// Fills in the counts of `counts->task`.
bool store_count_trials(struct store *store, struct trial_counts *counts, struct error *err);

// A number that changes whenever another connection has committed.
bool store_revision(struct store *store, int64_t *out, struct error *err);

// True if this connection will see no more changes, and the store's path should be opened again:
// the file was replaced or migrated, or we read a recovered copy and a writer has come back since.
bool store_is_outdated(struct store *store);
