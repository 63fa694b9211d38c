// Plans what a register tile runs outside its kernels. That keeps the source's order, with the
// tile's rows or lanes in lockstep where they are independent. In a factorisation they are so only
// in tiles that lie wholly on one side of the diagonal, which get plans of their own.
#include "loops/schedule/register_tile.h"

static bool runs_along(const struct loop_group *group, const struct plan_node *loop,
                       const struct linear *axis)
{
    bool same = true;
    EACH_MEMBER(s, group->members) {
        same = same && linear_equal(&loop->axis[s], &axis[s]);
    }
    return same;
}

// Gives the number of loops that it puts in lockstep.
static int mark_lockstep(const struct tile *tile, const struct loop_group *around,
                         struct plan_node *node)
{
    struct loop_group group = group_subset(around, node->members);
    node->nest = xstrdup(""); // Its sizes are the tile's.
    if (node->kind == NODE_LOOP) {
        enum node_role role = runs_along(&group, node, tile->lanes)  ? ROLE_VECTOR
                              : runs_along(&group, node, tile->rows) ? ROLE_JAM
                                                                     : ROLE_PLAIN;
        if (role != ROLE_PLAIN && !group_carries(&group, node->axis, true) &&
            group_permits_lockstep(&group, node->axis, role)) {
            node->role = role;
            node->is_parallel = true;
        }
        group = group_inside(&group, node->axis);
    }
    int marked = node->role != ROLE_PLAIN;
    for (size_t i = 0; i < node->child_count; i++) {
        marked += mark_lockstep(tile, &group, node->children[i]);
    }
    if (node->role == ROLE_JAM && marked > 1) { // Vectors are enough, and compile sooner.
        node->role = ROLE_PLAIN;
        marked--;
    }
    return marked;
}

// For the tiles that meet `condition`. Null if they have none of the instances.
static struct plan_node *plan_for(const struct tile *tile, isl_set *const *instances,
                                  uint64_t members, isl_set *condition, bool *has_lockstep)
{
    EACH_MEMBER(s, members) {
        members &= set_is_empty(set_and(instances[s], condition)) ? ~member(s) : UINT64_MAX;
    }
    if (!members) {
        return NULL;
    }
    struct loop_group group = group_subset(tile->group, members);
    for (size_t i = group.dependences.count; i-- > 0;) {
        struct dependence *dependence = &group.dependences.items[i];
        dependence->map = dependence_between(
            dependence, set_and(instances[dependence->from], condition), instances[dependence->to]);
        if (map_is_empty(dependence->map)) {
            ARRAY_REMOVE(group.dependences.items, group.dependences.count, i);
        }
    }
    struct plan_node *plan = group_source_order(&group);
    bool has_inner_loop = false;
    EACH_MEMBER(s, members) {
        has_inner_loop |= __builtin_popcount(group_free(&group, s)) > 2;
    }
    *has_lockstep = has_inner_loop && mark_lockstep(tile, &group, plan) > 0;
    return plan;
}

// The condition for the statement to have every point of the tile. Null if that is not one on the
// tile's bounds alone.
static isl_set *covers_tile(const struct tile *tile, size_t s)
{
    size_t row = linear_innermost(&tile->rows[s]);
    size_t lane = linear_innermost(&tile->lanes[s]);
    const struct model *model = tile->group->model;
    const struct polyhedra points =
        set_polyhedra(set_project(model->statements[s]->domain, ~(1U << row | 1U << lane)));
    isl_set *condition = points.count == 1 ? set_everything(model->context) : NULL;
    for (size_t r = 0; condition && r < points.items[0].count; r++) {
        const struct linear *bound = &points.items[0].rows[r];
        if (bound->of[row] && bound->of[lane]) {
            condition = set_where(condition, linear_shift(bound_at_corner(*bound, row, lane), -1));
        }
    }
    return condition;
}

static struct plan_node *plan_cases(const struct tile *tile, isl_set *const *instances,
                                    uint64_t members)
{
    bool has_lockstep = false;
    isl_set *always = set_everything(tile->group->model->context);
    struct plan_node *plan = plan_for(tile, instances, members, always, &has_lockstep);
    for (size_t p = 0; !has_lockstep && p < tile->piece_count; p++) {
        bool is_better = false;
        isl_set *condition =
            tile->pieces[p].is_kernel ? covers_tile(tile, tile->pieces[p].statement) : NULL;
        struct plan_node *special =
            condition ? plan_for(tile, instances, members, condition, &is_better) : NULL;
        if (is_better) {
            struct plan_node *branch = node_new(NODE_BRANCH, 0, special);
            branch->condition = isl_set_to_str(condition);
            node_add(branch, plan);
            plan = branch;
        }
    }
    return plan;
}

void tile_add_leftovers(const struct tile *tile, uint64_t pieces, struct plan_node *node)
{
    isl_set *parts[MAX_STATEMENTS] = {0};
    isl_set *instances[MAX_STATEMENTS] = {0};
    struct plan_node *phase = node_new(NODE_PART, 0, NULL);
    phase->parts = xcalloc(MAX_STATEMENTS, sizeof *phase->parts);
    EACH_MEMBER(p, pieces) {
        const struct piece *piece = &tile->pieces[p];
        size_t s = piece->statement;
        phase->members |= member(s);
        instances[s] = instances[s] ? set_or(instances[s], piece->instances) : piece->instances;
        if (piece->part) {
            parts[s] = parts[s] ? set_or(parts[s], piece->part) : piece->part;
            phase->parts[s] = isl_set_to_str(isl_set_coalesce(isl_set_copy(parts[s])));
        }
    }
    if (pieces) {
        node_add(phase, plan_cases(tile, instances, phase->members));
        node_add(node, phase);
    }
}
