// Short ways to fill and read a store.
#pragma once

#include "schema/store/store.h"
#include "tests/support/suite.h"

struct store *open_store(const char *path, enum store_mode mode);

// The same task each time, but for its kernel.
struct task_record sample_task(const char *kernel);
int64_t open_task(struct store *store, const char *kernel, bool fresh);

void put_trial(struct store *store, int64_t task, const char *config, enum outcome_status status,
               double time_ns);

// The configurations, each followed by a space. The text lasts until the test ends.
const char *list_trials(struct store *store, int64_t task, enum trial_order order);

// The same for "kernel/generation".
const char *list_tasks(struct store *store, const struct task_filter *filter);
