// Tasks as `tune list` and `tune prune` show them.
#pragma once

#include "cli/listing.h"
#include "results/lookup/holdings.h"

// End it with listing_finish().
struct listing holding_list_new(bool as_json);
void holding_list_add(struct listing *listing, const struct holding *holding);
