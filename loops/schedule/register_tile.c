// Orders the work within a register tile of any size. Of each reduction, the steps that all points
// of the tile have in common form a kernel. On a triangle some are left before and after it, which
// run with the other statements, in the source's order.
#include "loops/schedule/sketches.h"

// Instances of one statement within the tile.
struct piece {
    size_t statement;
    isl_set *part; // Null for all.
    isl_set *instances;
    bool is_kernel;
    uint64_t before; // The pieces from which dependences lead to it, at any remove.
};

struct tile {
    const struct group *around;
    const struct group *group;
    struct linear *rows;
    struct linear *lanes;
    int direction;
    struct piece pieces[MAX_STATEMENTS];
    size_t piece_count;
};

static isl_set *in_panel(const struct tile *tile, size_t s)
{
    return set_between(tile->group->model->statements[s]->domain, LANE_FIRST, tile->lanes[s],
                       LANE_LAST);
}

static void add_piece(struct tile *tile, size_t s, isl_set *part, bool is_kernel)
{
    isl_set *instances = set_between(in_panel(tile, s), ROW_FIRST, tile->rows[s], ROW_LAST);
    instances = part ? set_and(instances, part) : instances;
    if (!set_is_empty(instances)) {
        tile->pieces[tile->piece_count++] = (struct piece){s, part, instances, is_kernel, 0};
    }
}

// The constraints on the reduction's iterators, each at the tile's corner where it is tightest.
static struct polyhedron common_steps(const struct tile *tile, size_t s, unsigned *reduced)
{
    size_t row = linear_innermost(&tile->rows[s]);
    size_t lane = linear_innermost(&tile->lanes[s]);
    *reduced = group_free(tile->group, s) & ~(1U << row | 1U << lane);
    const unsigned projections[] = {0, 1U << row, 1U << lane};
    struct polyhedron steps = {0};
    for (size_t p = 0; p < COUNT_OF(projections); p++) {
        struct polyhedra parts =
            set_polyhedra(set_project(tile->group->model->statements[s]->domain, projections[p]));
        for (size_t r = 0; parts.count && r < parts.items[0].count; r++) {
            struct linear bound = parts.items[0].rows[r];
            if (linear_iterators(&bound) & *reduced && (bound.of[row] || bound.of[lane])) {
                bound = linear_substitute(bound, row,
                                          linear_symbol(bound.of[row] > 0 ? ROW_FIRST : ROW_LAST));
                *ARRAY_PUSH(steps.rows, steps.count) = linear_substitute(
                    bound, lane, linear_symbol(bound.of[lane] > 0 ? LANE_FIRST : LANE_LAST));
            }
        }
    }
    return steps;
}

static void add_reduction(struct tile *tile, size_t s)
{
    unsigned reduced;
    const struct polyhedron steps = common_steps(tile, s, &reduced);
    isl_set *all = set_everything(tile->group->model->statements[s]->domain);
    isl_set *holds[2] = {all, all}; // The lower bounds, and the upper.
    isl_set *breaks[2] = {set_without(all, all), set_without(all, all)};
    for (size_t r = 0; r < steps.count; r++) {
        const struct linear *bound = &steps.rows[r];
        bool is_upper = bound->of[__builtin_ctz(linear_iterators(bound) & reduced)] < 0;
        holds[is_upper] = set_where(holds[is_upper], *bound);
        breaks[is_upper] = isl_set_union(
            breaks[is_upper], set_where(all, linear_add(linear_constant(-1), -1, *bound)));
    }
    add_piece(tile, s, breaks[0], false);
    add_piece(tile, s, set_and(holds[0], holds[1]), true);
    add_piece(tile, s, set_and(holds[0], breaks[1]), false);
}

static isl_map *pairs_between(const struct dependence *dependence, isl_set *from, isl_set *to)
{
    return isl_map_intersect_range(
        isl_map_intersect_domain(isl_map_copy(dependence->map), isl_set_copy(from)),
        isl_set_copy(to));
}

static bool stays_at_point(const struct tile *tile, const struct dependence *dependence,
                           isl_map *pairs)
{
    size_t from = dependence->from;
    size_t to = dependence->to;
    isl_map *same = map_where(pairs, &tile->rows[from], &tile->rows[to], 0);
    same = map_where(same, &tile->lanes[from], &tile->lanes[to], 0);
    return isl_map_is_subset(pairs, same) == isl_bool_true;
}

// False if a kernel depends on itself, other than through each point's own result.
static bool link_pieces(struct tile *tile)
{
    const struct dependences *all = &tile->group->dependences;
    for (size_t i = 0; i < all->count; i++) {
        const struct dependence *dependence = &all->items[i];
        for (size_t pair = 0; pair < tile->piece_count * tile->piece_count; pair++) {
            const struct piece *from = &tile->pieces[pair / tile->piece_count];
            struct piece *to = &tile->pieces[pair % tile->piece_count];
            uint64_t link = member(from - tile->pieces);
            if (from->statement != dependence->from || to->statement != dependence->to ||
                (from == to ? !to->is_kernel : dependence->commutes || to->before & link)) {
                continue;
            }
            isl_map *pairs = pairs_between(dependence, from->instances, to->instances);
            if (!map_is_empty(pairs) && !(from == to && dependence->is_reduction &&
                                          stays_at_point(tile, dependence, pairs))) {
                to->before |= link;
            }
        }
    }
    for (size_t via = 0; via < tile->piece_count; via++) {
        for (size_t p = 0; p < tile->piece_count; p++) {
            struct piece *piece = &tile->pieces[p];
            piece->before |= piece->before & member(via) ? tile->pieces[via].before : 0;
        }
    }
    for (size_t p = 0; p < tile->piece_count; p++) {
        if (tile->pieces[p].is_kernel && tile->pieces[p].before & member(p)) {
            return false;
        }
    }
    return true;
}

// Whether one of `writers` gives a value to a read by `readers` of the kernel's operand that
// depends on the lanes, or of the other.
static bool is_produced(const struct tile *tile, size_t s, isl_set *readers, bool of_lanes)
{
    const struct dependences *all = &tile->around->dependences;
    size_t lane = linear_innermost(&tile->lanes[s]);
    for (size_t i = 0; i < all->count; i++) {
        const struct dependence *dependence = &all->items[i];
        if (dependence->is_flow && dependence->to == s &&
            (!of_lanes || reference_iterators(dependence->sink) >> lane & 1 ||
             !reference_iterators(dependence->sink) ||
             !(reference_iterators(dependence->sink) >> linear_innermost(&tile->rows[s]) & 1))) {
            size_t from = dependence->from;
            isl_set *writers =
                of_lanes ? in_panel(tile, from) : tile->group->model->statements[from]->domain;
            if (!map_is_empty(pairs_between(dependence, writers, readers))) {
                return true;
            }
        }
    }
    return false;
}

// Whether this tile, or a later one of the panel, writes what `readers` would have packed.
static bool is_overwritten(const struct tile *tile, size_t s, isl_set *readers)
{
    const struct model *model = tile->group->model;
    const struct statement *kernel = model->statements[s];
    for (size_t r = 1; r < kernel->reference_count; r++) {
        const struct reference *read = &kernel->references[r];
        if (reference_iterators(read) >> linear_innermost(&tile->rows[s]) & 1) {
            continue;
        }
        EACH_MEMBER(w, tile->group->members) {
            const struct reference *write = &model->statements[w]->references[0];
            if (write->array != read->array) {
                continue;
            }
            struct linear ahead = linear_symbol(tile->direction > 0 ? ROW_FIRST : ROW_LAST);
            ahead = linear_scale(tile->direction, linear_add(tile->rows[w], -1, ahead));
            isl_map *pairs = isl_map_from_domain_and_range(set_where(in_panel(tile, w), ahead),
                                                           isl_set_copy(readers));
            for (size_t d = 0; d < read->array->rank; d++) {
                pairs = map_where(pairs, &write->indices[d], &read->indices[d], 0);
            }
            if (!map_is_empty(pairs)) {
                return true;
            }
        }
    }
    return false;
}

// Operands are packed when the panel starts, unless it computes them itself: then each tile packs
// those that it is the first to need.
static struct node *kernel_node(const struct tile *tile, const struct piece *piece)
{
    size_t s = piece->statement;
    struct node *node = node_new(NODE_KERNEL, member(s), NULL);
    node->parts = xcalloc(MAX_STATEMENTS, sizeof *node->parts);
    node->parts[s] = isl_set_to_str(piece->part);
    const struct polyhedra bounds = set_polyhedra(piece->part);
    isl_set *packed = set_everything(piece->part);
    struct polyhedron moving = {0};
    for (size_t r = 0; bounds.count && r < bounds.items[0].count; r++) {
        const struct linear *bound = &bounds.items[0].rows[r];
        if (bound->of[ROW_FIRST] || bound->of[ROW_LAST]) {
            *ARRAY_PUSH(moving.rows, moving.count) = *bound;
        } else {
            packed = set_where(packed, *bound);
        }
    }
    node->packed_part = isl_set_to_str(packed);
    bool is_direct = tile->around == tile->group;
    node->may_pack_rows =
        is_direct && !is_produced(tile, s, tile->group->model->statements[s]->domain, false);
    isl_set *readers = set_and(in_panel(tile, s), packed);
    if (!is_produced(tile, s, readers, true)) {
        return node;
    }
    size_t front = tile->direction > 0 ? ROW_FIRST : ROW_LAST;
    if (!is_direct || moving.count != 1 || moving.rows[0].of[front] * tile->direction <= 0 ||
        moving.rows[0].of[ROW_FIRST + ROW_LAST - front] ||
        is_overwritten(tile, s, set_where(readers, moving.rows[0]))) {
        return NULL;
    }
    node->split = moving.rows;
    return node;
}

static void add_phase(const struct tile *tile, uint64_t pieces, struct node *node)
{
    isl_set *parts[MAX_STATEMENTS] = {0};
    struct node *phase = node_new(NODE_PART, 0, NULL);
    phase->parts = xcalloc(MAX_STATEMENTS, sizeof *phase->parts);
    EACH_MEMBER(p, pieces) {
        const struct piece *piece = &tile->pieces[p];
        size_t s = piece->statement;
        phase->members |= member(s);
        if (piece->part) {
            parts[s] = parts[s] ? set_or(parts[s], piece->part) : piece->part;
            phase->parts[s] = isl_set_to_str(parts[s]);
        }
    }
    if (pieces) {
        struct group members = *tile->group;
        members.members = phase->members;
        node_add(phase, group_source_order(&members));
        node_add(node, phase);
    }
}

static bool add_phases(const struct tile *tile, struct node *node)
{
    uint64_t left = 0;
    uint64_t kernels = 0;
    for (size_t p = 0; p < tile->piece_count; p++) {
        left |= member(p);
        kernels |= tile->pieces[p].is_kernel ? member(p) : 0;
    }
    while (left & kernels) {
        size_t next = first_member(left & kernels);
        while (tile->pieces[next].before & left & kernels) {
            next = first_member(tile->pieces[next].before & left & kernels);
        }
        const struct piece *piece = &tile->pieces[next];
        struct node *kernel = kernel_node(tile, piece);
        if (!kernel) {
            return false;
        }
        add_phase(tile, piece->before & left, node);
        node_add(node, kernel);
        left &= ~(piece->before | member(next));
    }
    add_phase(tile, left, node);
    return kernels;
}

// Whether there is one kernel, and else only statements that run once at each point, on its own.
static bool may_fuse(const struct tile *tile, uint64_t kernels)
{
    const struct group *group = tile->group;
    bool fuses = __builtin_popcountll(kernels) == 1 &&
                 tile->piece_count == (size_t)__builtin_popcountll(group->members);
    EACH_MEMBER(s, fuses ? group->members & ~kernels : 0) {
        int row = linear_innermost(&tile->rows[s]);
        int lane = linear_innermost(&tile->lanes[s]);
        fuses = fuses && row >= 0 && lane >= 0 && row != lane &&
                linear_equal(&tile->rows[s], axis_of_depth(row)) &&
                linear_equal(&tile->lanes[s], axis_of_depth(lane)) &&
                group_free(group, s) == (1U << row | 1U << lane) &&
                group->model->statements[s]->is_speculable;
    }
    for (size_t i = 0; fuses && i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        fuses =
            dependence->from <= dependence->to && stays_at_point(tile, dependence, dependence->map);
    }
    return fuses;
}

struct node *sketch_register_tile(const struct group *around, const struct group *group,
                                  uint64_t kernels, struct linear *rows, int direction,
                                  struct linear *lanes)
{
    if (__builtin_popcountll(group->members) + 2 * __builtin_popcountll(kernels) > MAX_STATEMENTS) {
        return NULL;
    }
    struct tile tile = {around, group, rows, lanes, direction, .piece_count = 0};
    EACH_MEMBER(s, group->members) {
        if (kernels & member(s)) {
            add_reduction(&tile, s);
        } else {
            add_piece(&tile, s, NULL, false);
        }
    }
    struct node *node = node_along(NODE_REGISTER_TILE, rows, direction, NULL);
    if (!link_pieces(&tile) || !add_phases(&tile, node) || node->members != group->members) {
        return NULL;
    }
    node->is_fused = may_fuse(&tile, kernels);
    return node;
}
