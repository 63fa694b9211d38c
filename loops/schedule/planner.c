#include "loops/schedule/planner.h"

#include "loops/schedule/nests.h"

enum {
    MAX_ALTERNATIVES = 4,
    WIDEST_VECTOR = 64,

    // isl's count of its steps, for finding the regions and for each region's plan. It is a few
    // seconds' worth, and unlike a clock gives the same plan on every machine.
    MAX_OPERATIONS = 2000000,
};

// Alternatives that look this much dearer than the best are left out.
static const double hopeless = 8;

// A nest with less of its region's instances gets the likeliest schedule, and no knobs.
static const double negligible = 0.001;

struct planner {
    const struct estimate *estimate;
    struct strings *names; // Of the function's nests.
};

static struct plan_node *plan_group(struct planner *planner, const struct loop_group *group);

static void set_name(struct plan_node *node, char *name)
{
    if (!node->nest) {
        node->nest = name;
        for (size_t i = 0; i < node->child_count; i++) {
            set_name(node->children[i], name);
        }
    }
}

// Names those nodes that have no name yet after the line of the group's next loop.
static struct plan_node *name_nest(struct planner *planner, const struct loop_group *group,
                                   struct plan_node *node)
{
    const struct model *model = group->model;
    if (estimate_instances(planner->estimate, group->members) <
        negligible * estimate_instances(planner->estimate, model_members(model))) {
        set_name(node, xstrdup(""));
        return node;
    }
    size_t first = first_member(group->members);
    int depth = group_next(group, first);
    unsigned line =
        depth < 0 ? model->statements[first]->line : model->statements[first]->loops[depth]->line;
    char *name = xformat("L%u", line);
    for (unsigned n = 2; strings_contain(planner->names, name); n++) {
        name = xformat("L%u_%u", line, n);
    }
    strings_add(planner->names, name);
    set_name(node, name);
    return node;
}

static struct plan_node *best_of(const struct planner *planner, struct plan_node *choice)
{
    estimate_sort(planner->estimate, choice);
    double limit = hopeless * estimate_cost(planner->estimate, choice->children[0]);
    while (choice->child_count > MAX_ALTERNATIVES ||
           estimate_cost(planner->estimate, choice->children[choice->child_count - 1]) > limit) {
        choice->child_count--;
    }
    for (size_t i = 1; i < choice->child_count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(choice->children[earlier]->label, choice->children[i]->label) == 0) {
                choice->children[i]->label = xformat("%s_%zu", choice->children[i]->label, i);
            }
        }
    }
    return choice;
}

// Keeps the members' next loop as it is, and plans what is inside it.
static struct plan_node *keep_loop(struct planner *planner, const struct loop_group *group)
{
    size_t depth = group_next(group, first_member(group->members));
    struct linear *axis = axis_of_depth(depth);
    const struct loop_group inside = group_inside(group, axis);
    struct plan_node *loop =
        group_loop(group, axis, group_direction(group, depth), plan_group(planner, &inside));
    return loop ? loop : group_source_order(group);
}

static struct plan_node *plan_recurrence(struct planner *planner, const struct loop_group *group)
{
    struct plan_node *loop = keep_loop(planner, group);
    if (node_find(loop, NODE_LOOP, ROLE_VECTOR) || node_find(loop, NODE_PANEL, ROLE_PLAIN)) {
        return name_nest(planner, group, sketch_time_tiles(group, loop));
    }
    struct plan_node *choice = node_new(NODE_CHOICE, 0, NULL);
    sketch_wavefront(group, choice);
    loop->label = xstrdup("source_order");
    node_add(choice, loop);
    return name_nest(planner, group, choice);
}

static struct plan_node *plan_nest(struct planner *planner, const struct loop_group *group,
                                   const struct loop_nest *nest)
{
    int depth = group_next(group, first_member(group->members));
    bool has_one_loop = share_next_loop(group, group->members);
    if (depth < 0 && has_one_loop) {
        return group_source_order(group);
    }
    bool is_deep = false;
    EACH_MEMBER(s, group->members) {
        is_deep |= __builtin_popcount(group_free(group, s)) > 1;
    }
    bool is_recurrence =
        has_one_loop && is_deep && group_carries(group, axis_of_depth(depth), false);
    if (is_recurrence && !nest->contractions) {
        return plan_recurrence(planner, group);
    }
    struct plan_node *choice =
        nest->contractions ? nest->contractions : node_new(NODE_CHOICE, 0, NULL);
    if (!is_recurrence) {
        sketch_vector_nests(group, choice);
    }
    choice = best_of(planner, choice);
    return name_nest(planner, group,
                     nest->contractions ? choice : sketch_cache_tiles(group, choice));
}

// Fuses the longest run of nests from `first` that can be, and gives the index after it.
static size_t add_fused(struct planner *planner, const struct loop_group *group,
                        const struct nests *nests, struct plan_node *const *plans, size_t first,
                        struct plan_node *sequence)
{
    struct plan_node *best = plans[first];
    struct subsets run = {0};
    uint64_t members = 0;
    size_t end = first + 1;
    for (size_t i = first; i < nests->count && !nests->items[i].contractions; i++) {
        members |= *ARRAY_PUSH(run.items, run.count) = nests->items[i].members;
        if (i == first) {
            continue;
        }
        struct plan_node *together = node_new(NODE_SEQUENCE, 0, NULL);
        for (size_t n = first; n <= i; n++) {
            node_add(together, plans[n]);
        }
        const struct loop_group subset = group_subset(group, members);
        struct plan_node *fused = sketch_fusion(&subset, &run, together);
        if (fused == together) {
            break;
        }
        best = fused;
        end = i + 1;
    }
    const struct loop_group fused = group_subset(group, best->members);
    node_add(sequence, end > first + 1 ? name_nest(planner, &fused, best) : best);
    return end;
}

static struct plan_node *plan_group(struct planner *planner, const struct loop_group *group)
{
    const struct nests nests = nests_find(planner->estimate, group);
    struct plan_node *sequence = node_new(NODE_SEQUENCE, 0, NULL);
    if (nests_expand_too_far(group, &nests)) {
        const struct subsets runs = group_runs(group, 0);
        for (size_t i = 0; i < runs.count; i++) {
            const struct loop_group run = group_subset(group, runs.items[i]);
            node_add(sequence, runs.count > 1 ? plan_group(planner, &run)
                               : group_next(&run, first_member(run.members)) < 0
                                   ? group_source_order(&run)
                                   : name_nest(planner, &run, keep_loop(planner, &run)));
        }
        return node_simplify(sequence);
    }
    struct plan_node **plans = xcalloc(nests.count, sizeof *plans);
    for (size_t i = 0; i < nests.count; i++) {
        const struct loop_group subset = group_subset(group, nests.items[i].members);
        plans[i] = plan_nest(planner, &subset, &nests.items[i]);
    }
    for (size_t i = 0; i < nests.count;) {
        i = add_fused(planner, group, &nests, plans, i, sequence);
    }
    return node_simplify(sequence);
}

// Whether it has anything to offer over the source.
static bool transforms(const struct plan_node *node)
{
    bool found = node->role != ROLE_PLAIN || node->kind == NODE_PANEL;
    for (size_t i = 0; !found && i < node->child_count; i++) {
        found = transforms(node->children[i]);
    }
    return found;
}

static void start_quota(isl_ctx *isl)
{
    isl_ctx_reset_error(isl);
    isl_ctx_reset_operations(isl);
    isl_ctx_set_max_operations(isl, MAX_OPERATIONS);
}

static void note(struct loop_analysis *analysis, unsigned line, const char *reason)
{
    *ARRAY_PUSH(analysis->obstacles, analysis->obstacle_count) =
        (struct obstacle){line, xstrdup(reason)};
}

// So that a region that gains nothing does not spoil the others' gain.
static void offer_original(struct region_plan *region, size_t number)
{
    const struct statement *first = region->model->statements[0];
    struct plan_node *original = node_new(NODE_ORIGINAL, region->root->members, NULL);
    struct plan_node *derived = node_new(NODE_SEQUENCE, 0, region->root);
    original->label = xstrdup("original");
    derived->label = xstrdup("derived");
    region->root = node_new(NODE_CHOICE, 0, derived);
    node_add(region->root, original);
    region->root->nest =
        xformat("L%u_region%zu", first->depth ? first->loops[0]->line : first->line, number + 1);
}

void planner_run(isl_ctx *isl, struct loop_analysis *analysis)
{
    static const char too_long[] = "its analysis would take too long";
    struct plan *plan = &analysis->plan;
    start_quota(isl);
    const struct regions regions = regions_find(isl, plan->function);
    if (isl_ctx_last_error(isl) != isl_error_none) {
        note(analysis, plan->function->body.items[0]->line, too_long);
        return;
    }
    analysis->obstacles = regions.obstacles;
    analysis->obstacle_count = regions.obstacle_count;
    struct strings names = {0};
    for (size_t i = 0; i < regions.count; i++) {
        const struct region *region = &regions.items[i];
        start_quota(isl);
        struct planner planner = {estimate_new(region->model, &(struct json){0}, WIDEST_VECTOR),
                                  &names};
        const struct loop_group all = {.model = region->model,
                                       .members = model_members(region->model),
                                       .dependences =
                                           dependences_find(region->model, plan->reorder)};
        struct plan_node *root = plan_group(&planner, &all);
        if (isl_ctx_last_error(isl) != isl_error_none) {
            note(analysis, region->line, too_long);
        } else if (!transforms(root)) {
            note(analysis, region->line,
                 "each iteration depends on an earlier one, or on a test of the data");
        } else {
            *ARRAY_PUSH(plan->regions, plan->region_count) =
                (struct region_plan){region->model, region->temporaries, root};
        }
    }
    isl_ctx_set_max_operations(isl, 0);
    for (size_t i = 0; plan->region_count > 1 && i < plan->region_count; i++) {
        offer_original(&plan->regions[i], i);
    }
}
