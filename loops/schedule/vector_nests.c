// Sketches that keep a nest's statements together, and run some of its iterations in lockstep.
#include "loops/schedule/sketches.h"

enum {
    MAX_SKEW = 4
};

struct variant {
    size_t depth; // Of the loops to vectorise. A shallower loop is too, if it is innermost.
    bool sinks;   // They move inside all others.
};

static struct plan_node *plan_runs(const struct loop_group *group, const struct variant *variant);

static bool has_inner_loops(const struct loop_group *group, size_t depth)
{
    EACH_MEMBER(s, group->members) {
        if (group_free(group, s) & ~(1U << depth)) {
            return true;
        }
    }
    return false;
}

// The value that an equality among `set`'s constraints gives to an iterator.
static bool pinned_value(isl_set *set, size_t depth, struct linear *out)
{
    struct polyhedra parts = set_polyhedra(set);
    for (size_t r = 0; parts.count == 1 && r + 1 < parts.items[0].count; r++) {
        const struct linear *row = &parts.items[0].rows[r];
        const struct linear opposite = linear_scale(-1, row[1]);
        if (llabs(row->of[depth]) == 1 && linear_equal(row, &opposite)) {
            *out = linear_add(linear_symbol(depth), -row->of[depth], *row);
            return true;
        }
    }
    return false;
}

// Whether the iterations on each side of `value` may be vectorised.
static bool splits_at(const struct loop_group *group, size_t depth, struct linear value)
{
    struct loop_group sides = *group;
    sides.dependences = (struct dependences){0};
    for (size_t i = 0; i < 2 * group->dependences.count; i++) {
        struct dependence dependence = group->dependences.items[i / 2];
        struct linear beyond = linear_add(linear_symbol(depth), -1, value);
        beyond = linear_shift(linear_scale(i % 2 ? -1 : 1, beyond), -1);
        struct statement *const *statements = group->model->statements;
        dependence.map =
            dependence_between(&dependence, set_where(statements[dependence.from]->domain, beyond),
                               set_where(statements[dependence.to]->domain, beyond));
        *ARRAY_PUSH(sides.dependences.items, sides.dependences.count) = dependence;
    }
    return group_permits_lockstep(&sides, axis_of_depth(depth), ROLE_VECTOR);
}

// Index-set splitting: finds the one iteration that writes what all the others read.
static struct linear *find_split(const struct loop_group *group, size_t depth)
{
    for (size_t i = 0; group_direction(group, depth) > 0 && i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        struct linear value;
        if (dependence->is_flow &&
            pinned_value(isl_map_domain(isl_map_copy(dependence->map)), depth, &value) &&
            splits_at(group, depth, value)) {
            return xmemdup(&value, sizeof value);
        }
    }
    return NULL;
}

// The group's loop at `depth`, in vectors if that is legal, around the rest in the source's order.
static struct plan_node *vector_loop(const struct loop_group *group, size_t depth)
{
    struct linear *axis = axis_of_depth(depth);
    const struct loop_group inside = group_inside(group, axis);
    struct plan_node *loop =
        group_loop(group, axis, group_direction(group, depth), group_source_order(&inside));
    if (loop && (group_permits_lockstep(group, axis, ROLE_VECTOR) ||
                 (!has_inner_loops(group, depth) && (loop->split = find_split(group, depth))))) {
        loop->role = ROLE_VECTOR;
    }
    return loop;
}

// An innermost loop is distributed if that lets its statements be vectorised.
static struct plan_node *innermost_loop(const struct loop_group *group, size_t depth)
{
    struct plan_node *whole = vector_loop(group, depth);
    if (!whole || whole->role == ROLE_VECTOR) {
        return whole;
    }
    const struct subsets components = group_components(group);
    struct plan_node *sequence = node_new(NODE_SEQUENCE, 0, NULL);
    for (size_t i = 0; i < components.count; i++) {
        const struct loop_group part = group_subset(group, components.items[i]);
        struct plan_node *loop = vector_loop(&part, depth);
        if (!loop || loop->role != ROLE_VECTOR) {
            return whole;
        }
        node_add(sequence, loop);
    }
    return sequence;
}

// Whether a loop directly in `node` is in vectors, or has no loop inside it.
static bool is_near_innermost(const struct plan_node *node)
{
    if (node->kind == NODE_LOOP) {
        return node->role == ROLE_VECTOR || !node_find(node->children[0], NODE_LOOP, ROLE_PLAIN);
    }
    bool found = false;
    for (size_t i = 0; i < node->child_count; i++) {
        found = found || is_near_innermost(node->children[i]);
    }
    return found;
}

static struct plan_node *outer_loop(const struct loop_group *group, size_t depth,
                                    const struct variant *variant)
{
    struct linear *axis = axis_of_depth(depth);
    const struct loop_group inside = group_inside(group, axis);
    struct plan_node *child = plan_runs(&inside, variant);
    struct plan_node *loop = group_loop(group, axis, group_direction(group, depth), child);
    if (loop && is_near_innermost(child) && !node_find(child, NODE_LOOP, ROLE_JAM) &&
        group_permits_lockstep(group, axis, ROLE_JAM)) {
        loop->role = ROLE_JAM;
    }
    return loop;
}

// `is_sinking` says that the variant's loop has been passed over, and goes around the statements.
static struct plan_node *plan_run(const struct loop_group *run, const struct variant *variant,
                                  bool is_sinking)
{
    unsigned ignored = is_sinking ? 1U << variant->depth : 0;
    int depth = __builtin_ffs((int)(group_free(run, first_member(run->members)) & ~ignored)) - 1;
    if (depth < 0) {
        return is_sinking ? innermost_loop(run, variant->depth) : group_source_order(run);
    }
    if (!is_sinking && !has_inner_loops(run, depth)) {
        return innermost_loop(run, depth);
    }
    return (size_t)depth == variant->depth ? vector_loop(run, depth)
                                           : outer_loop(run, depth, variant);
}

static struct plan_node *plan_sequence(const struct loop_group *group,
                                       const struct variant *variant, bool is_sinking)
{
    const struct subsets runs = group_runs(group, is_sinking ? 1U << variant->depth : 0);
    if (!group_permits_order(group, &runs)) {
        return NULL;
    }
    struct plan_node *sequence = node_new(NODE_SEQUENCE, 0, NULL);
    for (size_t i = 0; i < runs.count; i++) {
        const struct loop_group run = group_subset(group, runs.items[i]);
        bool starts_sinking = !is_sinking && variant->sinks &&
                              group_next(&run, first_member(run.members)) == (int)variant->depth;
        struct plan_node *child = starts_sinking ? plan_sequence(&run, variant, true)
                                                 : plan_run(&run, variant, is_sinking);
        if (!child) {
            return NULL;
        }
        node_add(sequence, child);
    }
    return node_simplify(sequence);
}

static struct plan_node *plan_runs(const struct loop_group *group, const struct variant *variant)
{
    // The loop has been passed over if a deeper one is set already.
    size_t first = first_member(group->members);
    bool is_sinking =
        group_free(group, first) >> variant->depth & 1 && group->fixed[first] >> variant->depth;
    return plan_sequence(group, variant, is_sinking);
}

static const struct plan_node *vector_loop_at(const struct plan_node *node, size_t depth)
{
    const struct plan_node *found = NULL;
    if (node->role == ROLE_VECTOR && node->axis[first_member(node->members)].of[depth]) {
        found = node;
    }
    for (size_t i = 0; !found && i < node->child_count; i++) {
        found = vector_loop_at(node->children[i], depth);
    }
    return found;
}

void sketch_vector_nests(const struct loop_group *group, struct plan_node *choice)
{
    size_t deepest = 0;
    EACH_MEMBER(s, group->members) {
        size_t depth = group->model->statements[s]->depth - 1;
        deepest = depth > deepest ? depth : deepest;
    }
    struct plan_node *plain = plan_runs(group, &(struct variant){deepest, false});
    plain = plain ? plain : group_source_order(group);
    plain->label = xstrdup("source_order");
    node_add(choice, plain);
    for (size_t depth = group_next(group, first_member(group->members)); depth < deepest; depth++) {
        for (int sinks = 0; sinks < 2; sinks++) {
            struct plan_node *nest = plan_runs(group, &(struct variant){depth, sinks});
            const struct plan_node *loop = nest ? vector_loop_at(nest, depth) : NULL;
            if (loop) {
                nest->label =
                    xformat(sinks ? "innermost_%s" : "vectorise_%s", axis_name(group->model, loop));
                node_add(choice, nest);
            }
        }
    }
}

void sketch_wavefront(const struct loop_group *group, struct plan_node *choice)
{
    const struct statement *first = group->model->statements[first_member(group->members)];
    size_t outer = first->depth - 2;
    EACH_MEMBER(s, group->members) {
        const struct statement *statement = group->model->statements[s];
        if (first->depth < 2 || group_free(group, s) != 3U << outer ||
            statements_common_depth(first, statement) != first->depth ||
            statement->references[0].array->is_temporary) {
            return;
        }
    }
    struct linear *rows = axis_of_depth(outer);
    int direction = first->loops[outer]->direction;
    int forwards = first->loops[outer + 1]->direction;
    for (int skew = 1; skew <= MAX_SKEW && group_permits(group, rows, direction); skew++) {
        struct linear *front = axis_of_depth(outer + 1);
        EACH_MEMBER(s, group->members) {
            front[s].of[outer] = skew * direction * forwards;
        }
        const struct loop_group along = group_inside(group, front);
        const struct loop_group point = group_inside(&along, rows);
        struct plan_node *across = group_loop(&along, rows, direction, group_source_order(&point));
        struct plan_node *loop =
            across && across->is_parallel ? group_loop(group, front, forwards, across) : NULL;
        if (loop) {
            across->is_parallel = false; // It is too short for threads.
            struct plan_node *tile = node_tile(rows, direction, ROLE_WAVEFRONT, loop);
            tile->label = xstrdup("wavefront");
            node_add(choice, tile);
            return;
        }
    }
}
