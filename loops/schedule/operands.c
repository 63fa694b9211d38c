// Decides when a kernel's operands may be packed.
#include "loops/schedule/register_tile.h"

// Whether the panel gives a value to what `readers` pack for the lanes. Or, for the rows' operands,
// whether any of the nest gives a value to what they read.
static bool is_produced(const struct tile *tile, size_t s, isl_set *readers, bool of_lanes)
{
    const struct dependences *all = &tile->around->dependences;
    size_t row = linear_innermost(&tile->rows[s]);
    for (size_t i = 0; i < all->count; i++) {
        const struct dependence *dependence = &all->items[i];
        if (dependence->is_flow && dependence->to == s &&
            !(of_lanes && reference_iterators(dependence->sink) >> row & 1)) {
            size_t from = dependence->from;
            isl_set *writers =
                of_lanes ? tile_in_panel(tile, from) : tile->group->model->statements[from]->domain;
            if (!map_is_empty(dependence_between(dependence, writers, readers))) {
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
            isl_map *pairs = isl_map_from_domain_and_range(set_where(tile_in_panel(tile, w), ahead),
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
struct plan_node *tile_kernel(const struct tile *tile, const struct piece *piece)
{
    size_t s = piece->statement;
    struct plan_node *node = node_new(NODE_KERNEL, member(s), NULL);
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
    node->condition = isl_set_to_str(packed);
    bool is_direct = tile->around == tile->group;
    node->may_pack_rows =
        is_direct && !is_produced(tile, s, tile->group->model->statements[s]->domain, false);
    isl_set *readers = set_and(tile_in_panel(tile, s), packed);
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
