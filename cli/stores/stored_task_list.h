// Tasks as `tune list` and `tune prune` show them.
#pragma once

#include "cli/listing.h"
#include "results/lookup/stored_tasks.h"

// End it with listing_finish().
struct listing stored_task_list_new(bool as_json);
void stored_task_list_add(struct listing *listing, const struct stored_task *stored_task);
