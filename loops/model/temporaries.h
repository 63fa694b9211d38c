// Renames and privatises variables, so that only the flow of values orders their statements.
#pragma once

#include "loops/model/model.h"

// The references to a variable among which values flow.
struct web {
    size_t array;
    uint64_t writers; // Statements.
    uint64_t readers;
    size_t private_depth;
    bool is_substituted; // Its readers compute its one value themselves.
    bool is_exposed;     // One of its reads may see a value from before the region.

    // If the variable is needed after the region: the iterations of the private loops that write
    // each element last, and its indices, in isl's notation.
    char *write_back;
};

struct webs {
    struct web *items;
    size_t count;
};

// Those of the scalars, and of arrays that a loop uses as scratch space.
struct webs webs_find(const struct model *model);

// Keeps those that can be temporaries. `is_live` says, by a variable's index, that code outside
// the region may read what the region leaves in it.
struct webs webs_choose(const struct model *model, const struct webs *webs, const bool *is_live);

// Gives each web an array of its own, and adds the statements that write back.
void webs_apply(struct model *model, const struct webs *webs);

// The two steps' forward substitution.
void webs_find_substitutions(const struct model *model, struct webs *webs);
void temporary_substitute(struct model *model, const struct array *temporary);
