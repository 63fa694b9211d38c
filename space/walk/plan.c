#include "space/walk/plan.h"

struct pending {
    struct test test;
    uint32_t *knobs;
    size_t knob_count;
    bool taken;
};

struct planner {
    struct pending *tests;
    size_t test_count;
    bool *placed; // For each knob.
};

void plan_add_knobs(const struct node *node, uint32_t **knobs, size_t *count)
{
    for (uint32_t i = 0; !node->sole && i < node->child_count; i++) {
        plan_add_knobs(node->children[i], knobs, count);
    }
    bool is_new = node->sole != NULL;
    for (size_t i = 0; is_new && i < *count; i++) {
        is_new = (*knobs)[i] != node->sole->index;
    }
    if (is_new) {
        *ARRAY_PUSH(*knobs, *count) = node->sole->index;
    }
}

static void add_tests(struct planner *planner, const struct rule *rule, const struct node *node)
{
    if (node->op == OP_AND) {
        add_tests(planner, rule, node->children[0]);
        add_tests(planner, rule, node->children[1]);
        return;
    }
    struct pending *pending = ARRAY_PUSH(planner->tests, planner->test_count);
    pending->test = (struct test){node, rule};
    plan_add_knobs(node, &pending->knobs, &pending->knob_count);
}

static void take(struct planner *planner, struct pending *pending, struct plan_group *group)
{
    for (size_t i = 0; i < pending->knob_count; i++) {
        if (!planner->placed[pending->knobs[i]]) {
            planner->placed[pending->knobs[i]] = true;
            *ARRAY_PUSH(group->knobs, group->knob_count) = pending->knobs[i];
        }
    }
    pending->taken = true;
    *ARRAY_PUSH(group->tests, group->test_count) = pending->test;
}

// Takes the tests whose knobs are all in the group. Of the others that touch it, returns the one
// that needs the fewest more, or null.
static struct pending *grow(struct planner *planner, struct plan_group *group)
{
    struct pending *best = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t t = 0; t < planner->test_count; t++) {
        struct pending *pending = &planner->tests[t];
        size_t missing = pending->knob_count;
        for (size_t i = 0; !pending->taken && i < pending->knob_count; i++) {
            missing -= planner->placed[pending->knobs[i]];
        }
        if (missing == pending->knob_count) {
            continue;
        }
        if (missing == 0) {
            take(planner, pending, group);
        } else if (missing < fewest) {
            fewest = missing;
            best = pending;
        }
    }
    return best;
}

static int64_t first_knob(const struct plan_group *group)
{
    return group->knob_count ? (int64_t)group->knobs[0] : -1;
}

static int compare_groups(const void *a, const void *b)
{
    return (int)(first_knob(a) - first_knob(b));
}

static void add_groups(struct planner *planner, struct walk_plan *plan)
{
    for (size_t t = 0; t < planner->test_count; t++) {
        if (!planner->tests[t].taken) {
            struct plan_group *group = ARRAY_PUSH(plan->groups, plan->group_count);
            for (struct pending *next = &planner->tests[t]; next; next = grow(planner, group)) {
                take(planner, next, group);
            }
        }
        free(planner->tests[t].knobs);
    }
}

struct walk_plan plan_groups(const struct space *space, const bool *ignored)
{
    struct walk_plan plan = {0};
    struct planner planner = {.placed = xcalloc(space->knob_count + 1, sizeof(bool))};
    for (size_t i = 0; i < space->rule_count; i++) {
        if (!ignored || !ignored[i]) {
            add_tests(&planner, &space->rules[i], space->rules[i].test);
        }
    }
    add_groups(&planner, &plan);
    for (size_t knob = 0; knob < space->knob_count; knob++) {
        if (!planner.placed[knob]) {
            struct plan_group *group = ARRAY_PUSH(plan.groups, plan.group_count);
            *ARRAY_PUSH(group->knobs, group->knob_count) = knob;
        }
    }
    if (plan.groups) {
        qsort(plan.groups, plan.group_count, sizeof *plan.groups, compare_groups);
    }
    free(planner.tests);
    free(planner.placed);
    return plan;
}

void plan_free_groups(struct walk_plan *plan)
{
    for (size_t i = 0; i < plan->group_count; i++) {
        free(plan->groups[i].knobs);
        free(plan->groups[i].tests);
    }
    free(plan->groups);
}
