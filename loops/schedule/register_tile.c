// Orders the work within a register tile of any size. Of each reduction, the steps that all points
// of the tile have in common form a kernel. On a triangle some are left before and after it, which
// run with the other statements, in the source's order.
#include "loops/schedule/register_tile.h"

isl_set *tile_in_panel(const struct tile *tile, size_t statement)
{
    return set_between(tile->group->model->statements[statement]->domain, LANE_FIRST,
                       tile->lanes[statement], LANE_LAST);
}

static void add_piece(struct tile *tile, size_t s, isl_set *part, bool is_kernel)
{
    isl_set *instances = set_between(tile_in_panel(tile, s), ROW_FIRST, tile->rows[s], ROW_LAST);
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
    *reduced = group_free(tile->group, s) & ~(1U << row | linear_iterators(&tile->lanes[s]));
    const unsigned projections[] = {0, 1U << row, 1U << lane};
    struct polyhedron steps = {0};
    for (size_t p = 0; p < COUNT_OF(projections); p++) {
        struct polyhedra parts =
            set_polyhedra(set_project(tile->group->model->statements[s]->domain, projections[p]));
        for (size_t r = 0; parts.count && r < parts.items[0].count; r++) {
            struct linear bound = parts.items[0].rows[r];
            if (linear_iterators(&bound) & *reduced && (bound.of[row] || bound.of[lane])) {
                *ARRAY_PUSH(steps.rows, steps.count) = bound_at_corner(bound, row, lane);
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
            isl_map *pairs = dependence_between(dependence, from->instances, to->instances);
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

static bool add_phases(const struct tile *tile, struct plan_node *node)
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
        struct plan_node *kernel = tile_kernel(tile, piece);
        if (!kernel) {
            return false;
        }
        tile_add_leftovers(tile, piece->before & left, node);
        node_add(node, kernel);
        left &= ~(piece->before | member(next));
    }
    tile_add_leftovers(tile, left, node);
    return kernels;
}

// Whether there is one kernel, and else only statements that run once at each point, on its own.
static bool may_fuse(const struct tile *tile, uint64_t kernels)
{
    const struct loop_group *group = tile->group;
    bool fuses = __builtin_popcountll(kernels) == 1 &&
                 tile->piece_count == (size_t)__builtin_popcountll(group->members);
    EACH_MEMBER(s, fuses ? group->members & ~kernels : 0) {
        int row = linear_innermost(&tile->rows[s]);
        unsigned lanes = linear_iterators(&tile->lanes[s]);
        bool is_flattened =
            __builtin_popcount(linear_iterators(&tile->lanes[first_member(kernels)])) > 1;
        fuses =
            fuses && row >= 0 && lanes && !(lanes >> row & 1) &&
            linear_equal(&tile->rows[s], axis_of_depth(row)) &&
            (is_flattened || linear_equal(&tile->lanes[s], axis_of_depth(__builtin_ctz(lanes)))) &&
            group_free(group, s) == (1U << row | lanes) &&
            group->model->statements[s]->is_speculable;
    }
    for (size_t i = 0; fuses && i < group->dependences.count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        fuses =
            dependence->from <= dependence->to && stays_at_point(tile, dependence, dependence->map);
    }
    return fuses;
}

struct plan_node *sketch_register_tile(const struct loop_group *around,
                                       const struct loop_group *group, uint64_t kernels,
                                       struct linear *rows, int direction, struct linear *lanes)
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
    struct plan_node *node = node_along(NODE_REGISTER_TILE, rows, direction, NULL);
    if (!link_pieces(&tile) || !add_phases(&tile, node) || node->members != group->members) {
        return NULL;
    }
    node->is_fused = may_fuse(&tile, kernels);
    return node;
}
