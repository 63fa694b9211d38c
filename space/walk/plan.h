// Divides a space into groups of knobs that no constraint connects, and orders each group's knobs
// so that its constraints are decided early.
#pragma once

#include "space/layout.h"

// A rule, or one of the parts that `and` joins in it.
struct test {
    const struct node *node;
    const struct rule *rule;
};

struct plan_group {
    uint32_t *knobs;
    size_t knob_count;
    struct test *tests;
    size_t test_count;
};

struct walk_plan {
    struct plan_group *groups; // Each knob is in one.
    size_t group_count;
};

// Leaves out the rules that `ignored` marks, unless that is null.
struct walk_plan plan_groups(const struct space *space, const bool *ignored);
void plan_free_groups(struct walk_plan *plan);

// Appends the knobs that `node` uses and the list lacks, in the order of the text.
void plan_add_knobs(const struct node *node, uint32_t **knobs, size_t *count);
