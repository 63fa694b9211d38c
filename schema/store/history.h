// Lets a long-running reader keep up with the tasks that have trials, whoever wrote them. The
// visitors get only what identifies a task, and its objective.
#pragma once

#include "schema/store/store.h"

// The id of the last trial to arrive, or 0.
bool store_last_trial(struct store *store, int64_t *id, struct error *err);

// The kernel's tasks that have a trial.
bool store_each_measured_task(struct store *store, const char *kernel,
                              bool (*visit)(void *context, const struct task_record *task),
                              void *context, struct error *err);

// The tasks of any kernel that have a trial with a higher id than `trial`.
bool store_each_task_measured_since(struct store *store, int64_t trial,
                                    bool (*visit)(void *context, const struct task_record *task),
                                    void *context, struct error *err);
