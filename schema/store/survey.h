// What a store holds, in outline: without reading its trials or, as a rule, all of its tasks.
#pragma once

#include "base/text.h"
#include "schema/store/store.h"

// Appends the kernels' names, sorted.
bool store_kernels(struct store *store, struct strings *out, struct error *err);

// For each device that has the kernel, its newest task: if there is any, one that we measured, and
// of those one that has results. But `compiler` is the last that built anything there. Of the other
// members only device, device_json, version, origin, backend, spec, opened_at and has_results are
// read. Clear `out` whatever the result.
bool store_devices(struct store *store, const char *kernel, struct task_records *out,
                   struct error *err);

// Appends the shapes of the filter's kernel, device and version, sorted. With no version, those of
// the imported tasks.
bool store_shapes(struct store *store, const struct task_filter *filter, struct strings *out,
                  struct error *err);

// The tasks of the filter's kernel, shape and device that are not superseded, in no order. Quicker
// than store_each_task(), but of their strings only version, compiler, origin and objective are
// read.
bool store_each_outline(struct store *store, const struct task_filter *filter, task_visitor *visit,
                        void *context, struct error *err);

// For a long-running reader: the kernel's tasks that have a trial, and then those of any kernel
// that have had one since store_last_trial(). Only what identifies a task is read, and its
// objective.
bool store_each_measured_task(struct store *store, const char *kernel, task_visitor *visit,
                              void *context, struct error *err);
bool store_each_task_measured_since(struct store *store, int64_t trial, task_visitor *visit,
                                    void *context, struct error *err);
bool store_last_trial(struct store *store, int64_t *id, struct error *err);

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
