// Sketches that compute a tile of a reduction's results in registers, from packed operands.
#include "loops/schedule/sketches.h"

enum {
    USUAL_LANES = 16
};

// How the free iterators of the leading reduction's result are used, from the outermost loop.
struct orientation {
    size_t lead;
    unsigned batch; // The packed operand depends on these,
    size_t lane;    // and on this one, which fills the vectors,
    unsigned extra; // but not on these,
    size_t row;     // nor on this one.

    // If not 0, the innermost of `batch` fills the vectors too, with this many lanes for each step.
    int64_t lane_extent;
};

// The iterators on which operands that depend on `lanes` also depend. All if one divides integers,
// since a partial tile computes on padding.
static unsigned tied_to(const struct statement *statement, const struct ir_expr *expr,
                        unsigned lanes)
{
    if (expr->op == IR_ACCESS) {
        const struct reference *reference = statement_reference(statement, expr);
        unsigned used =
            reference && reference->is_accumulator ? 0 : expr_iterators(statement, expr);
        return used & lanes ? used : 0;
    }
    if (expr->op == IR_BINARY && expr->type.kind != IR_REAL && strchr("/%", *expr->text) &&
        expr->operands[1]->op != IR_CONSTANT) {
        return ~0U;
    }
    unsigned tied = 0;
    for (size_t i = 0; i < expr->operand_count; i++) {
        tied |= tied_to(statement, expr->operands[i], lanes);
    }
    return tied;
}

// The free iterators of the statement's result, or none unless it also has some to reduce over.
static unsigned result_iterators(const struct loop_group *group, size_t s)
{
    const struct statement *statement = group->model->statements[s];
    unsigned result = reference_iterators(&statement->references[0]) & group_free(group, s);
    bool is_convex = isl_set_n_basic_set(statement->domain) == 1;
    bool qualifies = statement->reduction && !statement->guard && statement->is_speculable;
    return qualifies && is_convex && result != group_free(group, s) ? result : 0;
}

static bool orient(const struct loop_group *group, const struct estimate *estimate,
                   struct orientation *out)
{
    const struct statement *lead = group->model->statements[out->lead];
    unsigned result = result_iterators(group, out->lead);
    unsigned tied = tied_to(lead, lead->value, 1U << out->lane);
    unsigned rows = result & ~tied;
    if (!tied || !rows) {
        return false;
    }
    out->row = __builtin_ctz(rows);
    for (size_t d = out->row; d < lead->depth; d++) {
        const double *extents = estimate->extents[out->lead];
        out->row = rows >> d & 1 && 2 * extents[d] > extents[out->row] ? d : out->row;
    }
    out->extra = rows & ~(1U << out->row);
    out->batch = result & tied & ~(1U << out->lane);
    return true;
}

static struct linear *axis_from(const struct loop_group *group, size_t lead, size_t depth)
{
    struct linear *axis = axis_of_depth(depth);
    return group_extend_axis(group, axis, member(lead), true) ? axis : NULL;
}

// The depth of the free iterator that the axis is for this statement, or -1.
static int plain_iterator(const struct loop_group *group, const struct linear *axis, size_t s)
{
    int depth = linear_innermost(&axis[s]);
    const struct linear plain = linear_symbol(depth < 0 ? 0 : depth);
    return depth >= 0 && group_free(group, s) >> depth & 1 && linear_equal(&axis[s], &plain) ? depth
                                                                                             : -1;
}

static uint64_t find_kernels(const struct loop_group *group, const struct linear *rows,
                             const struct linear *lanes, bool is_flattened)
{
    uint64_t kernels = 0;
    EACH_MEMBER(s, group->members) {
        const struct statement *statement = group->model->statements[s];
        int row = plain_iterator(group, rows, s);
        unsigned across =
            is_flattened || plain_iterator(group, lanes, s) >= 0 ? linear_iterators(&lanes[s]) : 0;
        if (row >= 0 && across && !(across >> row & 1) &&
            result_iterators(group, s) == (1U << row | across) &&
            !(tied_to(statement, statement->value, across) >> row & 1)) {
            kernels |= member(s);
        }
    }
    return kernels;
}

// The length of a loop that runs from 0 or more to a constant, whatever the other loops do, or 0.
static int64_t constant_end(const struct statement *statement, size_t depth)
{
    const struct polyhedra domain = set_polyhedra(statement->domain);
    int64_t end = 0;
    for (size_t r = 0; domain.count == 1 && r < domain.items[0].count; r++) {
        const struct linear *row = &domain.items[0].rows[r];
        const struct linear rest = linear_substitute(*row, depth, linear_constant(0));
        if (row->of[depth] &&
            (!linear_is_constant(&rest) || (row->of[depth] > 0 && row->constant > 0))) {
            return 0;
        }
        end = row->of[depth] == -1 ? row->constant + 1 : end;
    }
    return end;
}

// Numbers the points of two loops, which every statement must have, in their order.
static struct linear *flattened_axis(const struct loop_group *group,
                                     const struct orientation *orientation, struct linear *lanes)
{
    const struct linear *outer =
        axis_from(group, orientation->lead, iterators_innermost(orientation->batch));
    EACH_MEMBER(s, group->members) {
        const struct statement *statement = group->model->statements[s];
        int lane = plain_iterator(group, lanes, s);
        int around = outer ? plain_iterator(group, outer, s) : -1;
        if (around < 0 || around >= lane || !constant_end(statement, around) ||
            constant_end(statement, lane) != orientation->lane_extent) {
            return NULL;
        }
        lanes[s].of[around] = orientation->lane_extent;
    }
    return lanes;
}

// Opens a loop over the lead's outermost iterator in `iterators`. Null if it is no loop for all.
static struct linear *open_loop(const struct loop_group *group, size_t lead, unsigned iterators)
{
    struct linear *axis = axis_from(group, lead, __builtin_ctz(iterators));
    EACH_MEMBER(s, axis ? group->members : 0) {
        if (plain_iterator(group, axis, s) < 0) {
            return NULL;
        }
    }
    return axis;
}

static int direction_of(const struct loop_group *group, size_t lead, size_t depth)
{
    return group->model->statements[lead]->loops[depth]->direction;
}

static struct plan_node *within_panel(const struct loop_group *panel,
                                      const struct loop_group *group,
                                      const struct orientation *orientation, unsigned extra,
                                      struct linear *lanes)
{
    size_t lead = orientation->lead;
    if (extra) {
        struct linear *axis = open_loop(group, lead, extra);
        if (!axis) {
            return NULL;
        }
        const struct loop_group inside = group_inside(group, axis);
        return group_loop(group, axis, direction_of(group, lead, __builtin_ctz(extra)),
                          within_panel(panel, &inside, orientation, extra & (extra - 1), lanes));
    }
    struct linear *rows = axis_from(group, lead, orientation->row);
    int direction = direction_of(group, lead, orientation->row);
    uint64_t kernels = rows ? find_kernels(group, rows, lanes, orientation->lane_extent) : 0;
    if (!kernels || !group_permits(group, rows, direction)) {
        return NULL;
    }
    return sketch_register_tile(panel, group, kernels, rows, direction, lanes);
}

static struct plan_node *tile_around(const struct loop_group *group, struct linear *axis,
                                     int direction, enum node_role role, struct plan_node *child)
{
    if (!axis || !group_permits(group, axis, direction)) {
        return child;
    }
    return node_tile(axis, direction, role, child);
}

// The reduction's outermost iterator, with the statements before it in the first iteration and
// those after it in the last. Null unless that is all that the group has.
static struct linear *depth_axis(const struct loop_group *group, size_t lead,
                                 const struct plan_node *panel)
{
    const struct statement *statement = group->model->statements[lead];
    size_t depth = __builtin_ctz(group_free(group, lead) & ~result_iterators(group, lead));
    struct polyhedra range = set_polyhedra(set_project(statement->domain, ~(1U << depth)));
    if (!node_find(panel, NODE_REGISTER_TILE, ROLE_PLAIN)->is_fused || range.count != 1 ||
        statement->references[0].array->is_temporary || direction_of(group, lead, depth) < 0) {
        return NULL;
    }
    struct linear *axis = axis_of_depth(depth);
    uint64_t placed = member(lead);
    for (size_t r = 0; r < range.items[0].count; r++) {
        const struct linear *row = &range.items[0].rows[r];
        EACH_MEMBER(s, group->members & ~member(lead)) {
            if (row->of[depth] == (s < lead ? 1 : -1)) {
                axis[s] = linear_add(linear_symbol(depth), -row->of[depth], *row);
                placed |= member(s);
            }
        }
    }
    return placed == group->members ? axis : NULL;
}

static struct plan_node *plan_oriented(const struct loop_group *group,
                                       const struct orientation *orientation, unsigned batch)
{
    size_t lead = orientation->lead;
    if (orientation->lane_extent ? batch & (batch - 1) : batch) {
        struct linear *axis = open_loop(group, lead, batch);
        if (!axis) {
            return NULL;
        }
        const struct loop_group inside = group_inside(group, axis);
        return group_loop(group, axis, direction_of(group, lead, __builtin_ctz(batch)),
                          plan_oriented(&inside, orientation, batch & (batch - 1)));
    }
    struct linear *lanes = axis_from(group, lead, orientation->lane);
    lanes = lanes && orientation->lane_extent ? flattened_axis(group, orientation, lanes) : lanes;
    int direction = direction_of(group, lead, orientation->lane);
    struct plan_node *inside =
        lanes && group_permits(group, lanes, direction)
            ? within_panel(group, group, orientation, orientation->extra, lanes)
            : NULL;
    if (!inside) {
        return NULL;
    }
    struct plan_node *panel = node_along(NODE_PANEL, lanes, direction, inside);
    panel->is_flattened = orientation->lane_extent;
    panel->is_parallel = !group_carries(group, lanes, true);
    size_t outer_row = __builtin_ctz(orientation->extra | 1U << orientation->row);
    struct plan_node *tiled = tile_around(group, axis_from(group, lead, outer_row),
                                          direction_of(group, lead, outer_row), ROLE_HEIGHT, panel);
    return tile_around(group, depth_axis(group, lead, panel), 1, ROLE_DEPTH, tiled);
}

static void add_oriented(const struct loop_group *group, const struct orientation *orientation,
                         struct plan_node *choice)
{
    struct plan_node *nest = plan_oriented(group, orientation, orientation->batch);
    if (nest) {
        const struct loop *const *loops = group->model->statements[orientation->lead]->loops;
        const char *outer =
            orientation->lane_extent
                ? xformat("%s_", loops[iterators_innermost(orientation->batch)]->name)
                : "";
        nest->label = xformat("registers_%s_by_%s%s", loops[orientation->row]->name, outer,
                              loops[orientation->lane]->name);
        node_add(choice, nest);
    }
}

void sketch_contractions(const struct loop_group *group, const struct estimate *estimate,
                         struct plan_node *choice)
{
    size_t lead = MAX_STATEMENTS;
    double most = 0;
    EACH_MEMBER(s, group->members) {
        double instances = estimate_instances(estimate, member(s));
        if (__builtin_popcount(result_iterators(group, s)) >= 2 && instances > most) {
            lead = s;
            most = instances;
        }
    }
    for (size_t lane = MAX_DEPTH; lead < MAX_STATEMENTS && lane-- > 0;) {
        struct orientation orientation = {.lead = lead, .lane = lane};
        if (!(result_iterators(group, lead) >> lane & 1) ||
            !orient(group, estimate, &orientation)) {
            continue;
        }
        add_oriented(group, &orientation, choice);
        // Lanes that would leave a vector partly empty can run on into the next row.
        orientation.lane_extent = constant_end(group->model->statements[lead], lane);
        if (orientation.batch && orientation.lane_extent % USUAL_LANES) {
            add_oriented(group, &orientation, choice);
        }
    }
}
