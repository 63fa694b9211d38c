#include "loops/schedule/group.h"

struct loop_group group_subset(const struct loop_group *group, uint64_t members)
{
    struct loop_group subset = *group;
    subset.members = members;
    subset.dependences = (struct dependences){0};
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        if (members & member(dependence->from) && members & member(dependence->to)) {
            *ARRAY_PUSH(subset.dependences.items, subset.dependences.count) = *dependence;
        }
    }
    return subset;
}

unsigned group_free(const struct loop_group *group, size_t statement)
{
    return ((1U << group->model->statements[statement]->depth) - 1) & ~group->fixed[statement];
}

int group_next(const struct loop_group *group, size_t statement)
{
    return __builtin_ffs((int)group_free(group, statement)) - 1;
}

struct subsets group_runs(const struct loop_group *group, unsigned ignored)
{
    struct subsets runs = {0};
    const struct loop *previous = NULL;
    EACH_MEMBER(s, group->members) {
        int depth = __builtin_ffs((int)(group_free(group, s) & ~ignored)) - 1;
        const struct loop *loop = depth < 0 ? NULL : group->model->statements[s]->loops[depth];
        if (!runs.count || loop != previous) {
            ARRAY_PUSH(runs.items, runs.count);
        }
        runs.items[runs.count - 1] |= member(s);
        previous = loop;
    }
    return runs;
}

struct subsets group_components(const struct loop_group *group)
{
    uint64_t before[MAX_STATEMENTS] = {0}; // Of each statement, all from which a path leads to it.
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        before[dependence->to] |= dependence->commutes ? 0 : member(dependence->from);
    }
    EACH_MEMBER(via, group->members) {
        before[via] |= member(via);
        EACH_MEMBER(s, group->members) {
            before[s] |= before[s] & member(via) ? before[via] : 0;
        }
    }
    struct subsets components = {0};
    for (uint64_t left = group->members; left;) {
        EACH_MEMBER(s, left) {
            bool is_ready = true;
            EACH_MEMBER(earlier, before[s] & left) {
                is_ready = is_ready && before[earlier] & member(s);
            }
            if (is_ready) {
                *ARRAY_PUSH(components.items, components.count) = before[s] & left;
                left &= ~before[s];
                break;
            }
        }
    }
    return components;
}

bool group_permits_order(const struct loop_group *group, const struct subsets *subsets)
{
    size_t rank[MAX_STATEMENTS] = {0};
    for (size_t i = 0; i < subsets->count; i++) {
        EACH_MEMBER(s, subsets->items[i]) {
            rank[s] = i;
        }
    }
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        if (!dependence->commutes && rank[dependence->from] > rank[dependence->to]) {
            return false;
        }
    }
    return true;
}

static isl_map *pairs_along(const struct dependence *dependence, const struct linear *axis,
                            int sign)
{
    return map_where(dependence->map, &axis[dependence->from], &axis[dependence->to], sign);
}

static bool is_carried(const struct dependence *dependence, const struct linear *axis)
{
    return !map_is_empty(pairs_along(dependence, axis, 1)) ||
           !map_is_empty(pairs_along(dependence, axis, -1));
}

bool group_permits(const struct loop_group *group, const struct linear *axis, int direction)
{
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        if (!dependence->commutes && !map_is_empty(pairs_along(dependence, axis, -direction))) {
            return false;
        }
    }
    return true;
}

bool group_carries(const struct loop_group *group, const struct linear *axis, bool reductions)
{
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        if ((reductions || !dependence->is_reduction) && is_carried(dependence, axis)) {
            return true;
        }
    }
    return false;
}

// Iterations in lockstep may fold into an element that they share, which a register then holds.
static bool shares_accumulator(const struct loop_group *group, const struct dependence *dependence,
                               size_t depth, enum node_role role)
{
    const struct statement *from = group->model->statements[dependence->from];
    unsigned used = reference_iterators(dependence->source);
    size_t common = statements_common_depth(from, group->model->statements[dependence->to]);
    if (!dependence->is_reduction || used >> depth & 1 || used >> common ||
        !references_equal(dependence->source, dependence->sink)) {
        return false;
    }
    if (role == ROLE_VECTOR) {
        return dependence->commutes && !(used & group_free(group, dependence->from));
    }
    bool keeps_order = dependence->from == dependence->to;
    for (size_t d = 0; keeps_order && !dependence->commutes && d < from->depth; d++) {
        keeps_order = d == depth || !is_carried(dependence, axis_of_depth(d));
    }
    return dependence->commutes || keeps_order;
}

bool group_permits_lockstep(const struct loop_group *group, const struct linear *axis,
                            enum node_role role)
{
    EACH_MEMBER(s, role == ROLE_VECTOR ? group->members : 0) {
        if (!group->model->statements[s]->is_speculable) {
            return false;
        }
    }
    for (size_t i = 0; i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        if (is_carried(dependence, axis) &&
            !shares_accumulator(group, dependence, linear_innermost(&axis[dependence->from]),
                                role)) {
            return false;
        }
    }
    return true;
}

struct loop_group group_inside(const struct loop_group *group, const struct linear *axis)
{
    struct loop_group inside = *group;
    inside.dependences = (struct dependences){0};
    EACH_MEMBER(s, group->members) {
        inside.fixed[s] |= 1U << linear_innermost(&axis[s]);
    }
    for (size_t i = 0; i < group->dependences.count; i++) {
        struct dependence dependence = group->dependences.items[i];
        dependence.map = pairs_along(&dependence, axis, 0);
        if (!map_is_empty(dependence.map)) {
            *ARRAY_PUSH(inside.dependences.items, inside.dependences.count) = dependence;
        }
    }
    return inside;
}

struct plan_node *group_loop(const struct loop_group *group, struct linear *axis, int direction,
                             struct plan_node *child)
{
    bool is_parallel = child && !group_carries(group, axis, true);
    if (!child || (!is_parallel && !group_permits(group, axis, direction))) {
        return NULL;
    }
    struct plan_node *loop = node_along(NODE_LOOP, axis, direction, child);
    loop->is_parallel = is_parallel;
    return loop;
}

int group_direction(const struct loop_group *group, size_t depth)
{
    return group->model->statements[first_member(group->members)]->loops[depth]->direction;
}

struct plan_node *group_source_order(const struct loop_group *group)
{
    struct plan_node *sequence = node_new(NODE_SEQUENCE, 0, NULL);
    const struct subsets runs = group_runs(group, 0);
    for (size_t i = 0; i < runs.count; i++) {
        struct loop_group run = {.model = group->model, .members = runs.items[i]};
        int depth = group_next(group, first_member(run.members));
        EACH_MEMBER(s, run.members) {
            if (depth < 0) {
                node_add(sequence, node_new(NODE_STATEMENT, member(s), NULL));
            } else {
                run.fixed[s] = group->fixed[s] | 1U << depth;
            }
        }
        if (depth >= 0) {
            node_add(sequence, node_along(NODE_LOOP, axis_of_depth(depth),
                                          group_direction(&run, depth), group_source_order(&run)));
        }
    }
    return node_simplify(sequence);
}
