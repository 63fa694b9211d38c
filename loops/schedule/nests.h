// Loop distribution: divides a group into the nests that are planned one after another.
#pragma once

#include "loops/schedule/sketches.h"

// Statements that are planned together. A contraction has its alternatives already.
struct loop_nest {
    uint64_t members;
    struct plan_node *contractions;
};

struct nests {
    struct loop_nest *items;
    size_t count;
};

// Contractions are distributed from the rest, which stays fused as far as the source has it.
struct nests nests_find(const struct estimate *estimate, const struct loop_group *group);

// Whether a temporary that passes between the nests would be an array of three dimensions or more.
bool nests_expand_too_far(const struct loop_group *group, const struct nests *nests);

bool share_next_loop(const struct loop_group *group, uint64_t members);
