// The options that choose tasks, and tasks as `tune list` and `tune prune` show them.
#pragma once

#include "base/options.h"
#include "cli/listing.h"
#include "results/lookup/stored_tasks.h"

// Reads --task, --device and --shape. Clear the filter's shape whatever the result.
bool stored_task_filter_read(struct stored_task_filter *out, const struct arguments *args,
                             struct error *err);

// End it with listing_finish().
struct listing stored_task_list_new(bool as_json);
void stored_task_list_add(struct listing *listing, const struct stored_task *stored);
