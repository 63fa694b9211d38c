// The loops over panels and over their register tiles.
#include "loops/codegen/emit.h"
#include "loops/codegen/expressions.h"
#include "loops/codegen/packing.h"
#include "loops/codegen/promotion.h"

void emit_panel(const struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    const struct plan_node *tile = node_find(node, NODE_REGISTER_TILE, ROLE_PLAIN);
    struct code_scope *outside = scope_copy(scope);
    size_t lead = first_member(node_find(node, NODE_KERNEL, ROLE_PLAIN)->members);
    outside->panel = node;
    outside->tile = (struct lockstep){
        .rows = (int)scope_knob(scope, tile, KNOB_ROWS),
        .vectors = (int)scope_knob(scope, node, KNOB_VECTORS),
        .lanes = statement_lanes(scope->generator, scope->statements[lead],
                                 linear_innermost(&node->axis[lead])),
    };
    struct packing **packings = xcalloc(tile->child_count, sizeof *packings);
    for (size_t i = 0; i < tile->child_count; i++) {
        size_t s = first_member(tile->children[i]->members);
        if (tile->children[i]->kind == NODE_KERNEL) {
            packings[i] = packing_begin(outside, tile->children[i],
                                        linear_innermost(&tile->axis[s]), &node->axis[s]);
        }
    }
    struct code_scope *inside = open_tiles(
        outside, node, members, (int64_t)outside->tile.vectors * outside->tile.lanes, LANE_FIRST);
    for (size_t i = 0; i < tile->child_count; i++) {
        if (packings[i]) {
            packing_start_panel(inside, tile->children[i], packings[i]);
        }
    }
    emit_node(inside, node->children[0]);
    code_close(&scope->generator->code);
}

// Whether the tile's other statements reach the kernel's result only as the kernel does.
static bool shares_result(const struct code_scope *tile, const struct plan_node *node,
                          size_t kernel)
{
    struct code_scope *point = scope_copy(tile);
    size_t row = scope_add_symbol(point, NULL);
    size_t lane = scope_add_symbol(point, NULL);
    EACH_MEMBER(s, node->members) {
        scope_bind(point, s, &node->axis[s], row);
        scope_bind(point, s, &tile->panel->axis[s], lane);
    }
    return is_unaliased(point, node->members & ~member(kernel),
                        element_of(point, kernel, &point->statements[kernel]->references[0]));
}

void emit_register_tile(const struct code_scope *scope, const struct plan_node *node,
                        uint64_t members)
{
    struct code_scope *tile = open_tiles(scope, node, members, scope->tile.rows, ROW_FIRST);
    place_temporaries(tile, node);
    struct plan_node *const *phases = node->children;
    const struct plan_node *kernel = node_find(node, NODE_KERNEL, ROLE_PLAIN);
    const struct plan_node *last = phases[node->child_count - 1];
    if (node->is_fused && !scope->panel->is_flattened &&
        shares_result(tile, node, first_member(kernel->members))) {
        emit_kernel(tile, kernel, phases[0] == kernel ? NULL : phases[0],
                    last == kernel ? NULL : last);
    } else {
        struct code_scope *leftovers = scope_copy(tile);
        EACH_MEMBER(s, members) {
            if (tile->packings[s] && tile->packings[s]->is_complete) {
                leftovers->statements[s] = tile->packings[s]->statement;
            }
        }
        for (size_t i = 0; i < node->child_count; i++) {
            if (phases[i]->kind == NODE_KERNEL) {
                emit_kernel(tile, phases[i], NULL, NULL);
            } else {
                emit_node(leftovers, phases[i]);
            }
        }
    }
    code_close(&scope->generator->code);
}
