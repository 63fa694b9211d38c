// How far each access reaches, and whether it reads or writes.
#include "loops/parse/draft/sizes.h"
#include "loops/parse/draft/usage.h"

void buffer_usage_add(struct buffer_usage *buffer, struct ir_polynomial reach)
{
    buffer->is_guess |= !buffer->is_declared && size_round_up(&reach);
    bool is_new = !buffer->is_declared && reach.count;
    for (size_t i = 0; is_new && i < buffer->reach_count; i++) {
        is_new = !size_covers(&buffer->reaches[i], &reach);
    }
    for (size_t i = buffer->reach_count; is_new && i-- > 0;) {
        if (size_covers(&reach, &buffer->reaches[i])) {
            ir_polynomial_clear(&buffer->reaches[i]);
            ARRAY_REMOVE(buffer->reaches, buffer->reach_count, i);
        }
    }
    if (is_new) {
        *ARRAY_PUSH(buffer->reaches, buffer->reach_count) = reach;
    } else {
        ir_polynomial_clear(&reach);
    }
}

static void note_excess(struct kernel_usage *usage, const struct ir_expr *subscript,
                        const struct ir_expr *extent)
{
    struct ir_polynomial excess = {0};
    struct ir_polynomial room = {0};
    usage->scope.is_exact = true;
    if (extent && ir_polynomial_of(extent, &room) &&
        scope_polynomial(&usage->scope, subscript, &excess) &&
        ir_polynomial_add(&excess, &room, -1) && size_add_constant(&excess, 1) &&
        scope_maximize(&usage->scope, &excess) && size_degree(&excess) && usage->scope.is_exact) {
        *ARRAY_PUSH(usage->excesses, usage->excess_count) = size_copy(&excess);
    }
    ir_polynomial_clear(&excess);
    ir_polynomial_clear(&room);
}

// Counting elements from the first. With `whole_rows`, of the last element in the row.
static bool flat_index(struct loop_scope *scope, const struct ir_expr *place, bool whole_rows,
                       struct ir_polynomial *out)
{
    bool ok = true;
    for (size_t d = 0; ok && d < place->variable->rank; d++) {
        const struct ir_expr *extent = place->variable->extents[d];
        struct ir_polynomial room = {0};
        struct ir_polynomial subscript = {0};
        ok = d == 0 ||
             (extent && scope_polynomial(scope, extent, &room) && size_multiply(out, &room));
        if (d < place->operand_count && (d == 0 || !whole_rows)) {
            ok = ok && scope_polynomial(scope, place->operands[d], &subscript) &&
                 ir_polynomial_add(out, &subscript, 1);
        } else {
            ok = ok && ir_polynomial_add(out, &room, 1) && size_add_constant(out, -1);
        }
        ir_polynomial_clear(&room);
        ir_polynomial_clear(&subscript);
    }
    return ok;
}

// How many elements the loops take `index` through. 0 if that is not plain.
static double count_elements(const struct kernel_usage *usage, const struct ir_polynomial *index)
{
    double count = !usage->conditions && usage->scope.is_exact;
    for (size_t i = 0; i < usage->scope.count; i++) {
        const struct loop_counter *counter = &usage->scope.counters[i];
        if (!counter->is_exact || counter->low.count ||
            scope_counter_in(&usage->scope, &counter->high)) {
            return 0;
        }
        if (size_uses(index, counter->variable->name)) {
            count *= size_on(&counter->high, NULL) / size_on(&counter->step, NULL) + 1;
        }
    }
    return count;
}

static void note_role(struct kernel_usage *usage, struct buffer_usage *buffer,
                      const struct c_node *node, const struct ir_expr *place)
{
    const struct c_node *whole = node;
    while (whole->parent->kind == CXCursor_ParenExpr ||
           whole->parent->kind == CXCursor_MemberRefExpr ||
           (whole != node && c_is_address(whole) && c_is_array(c_type(c_bare(whole))) &&
            clang_isExpression(whole->parent->kind))) {
        whole = whole->parent;
    }
    bool is_written = flow_may_write(whole);
    bool is_assigned = is_written && whole == node && c_is_operator(whole->parent, 2, "=");
    struct ir_polynomial index = {0};
    usage->scope.is_exact = true;
    bool is_known = flat_index(&usage->scope, place, false, &index);
    if (is_assigned && is_known && !buffer->is_written) {
        buffer->written_count = count_elements(usage, &index);
        buffer->written_index = size_copy(&index);
        buffer->written_in = whole->parent;
    } else if (!is_assigned) {
        const struct c_node *first = buffer->written_in;
        buffer->is_read |= !is_known || !first || c_contains(first, node) ||
                           first->parent->kind != CXCursor_CompoundStmt ||
                           !c_contains(first->parent, node) ||
                           !size_equal(&index, &buffer->written_index);
    }
    buffer->is_written |= is_written;
    ir_polynomial_clear(&index);
}

// An address that is handed on may be used further along, by an unknown amount.
static void note_buffer(struct kernel_usage *usage, const struct c_node *node,
                        const struct ir_expr *place)
{
    struct buffer_usage *buffer = &usage->buffers[place->variable->index];
    bool is_moved = flow_is_written(usage->reader.symbols[place->variable->index], 0, SIZE_MAX);
    bool is_handed_on = c_is_address(node) && node->parent->kind != CXCursor_MemberRefExpr;
    if (is_handed_on) {
        buffer->is_read = true;
        buffer->is_written |= !clang_isConstQualifiedType(c_element(c_type(node)));
    } else {
        note_role(usage, buffer, node, place);
    }
    struct ir_polynomial reach = {0};
    usage->scope.is_exact = true;
    bool is_known = !is_moved && flat_index(&usage->scope, place, true, &reach) &&
                    scope_maximize(&usage->scope, &reach) && size_add_constant(&reach, 1);
    buffer->is_guess |=
        !buffer->is_declared && (!is_known || is_handed_on || !usage->scope.is_exact);
    if (is_known && is_handed_on && !size_degree(&reach)) {
        enum {
            WIDEST_VECTOR = 64
        };
        is_known =
            size_on(&reach, NULL) > WIDEST_VECTOR && size_add_constant(&reach, WIDEST_VECTOR);
    }
    if (is_known) {
        buffer_usage_add(buffer, size_copy(&reach));
    }
    ir_polynomial_clear(&reach);
}

// What a failed reading would have reached is used in ways unknown.
static void note_unknown(struct kernel_usage *usage, const struct c_node *node)
{
    const struct c_node *base = c_bare(node);
    while (base->count && !base->symbol) {
        const struct c_node *next = base->children[0];
        base = c_bare(c_is_address(next) && clang_isExpression(next->kind) ? next
                                                                           : c_last_child(base));
    }
    struct ir_expr *address =
        base->symbol && c_is_address(base) ? reader_address(&usage->reader, base) : NULL;
    if (address && address->variable->index < usage->count) {
        struct buffer_usage *buffer = &usage->buffers[address->variable->index];
        buffer->is_guess |= !buffer->is_declared;
        buffer->is_read = true;
        buffer->is_written |= c_is_address(node)
                                  ? !clang_isConstQualifiedType(c_element(c_type(node)))
                                  : flow_may_write(node);
    }
    ir_expr_free(address);
}

void kernel_usage_note(struct kernel_usage *usage, const struct c_node *node)
{
    usage->reader.effort = 0;
    struct ir_expr *place = c_is_address(node) ? reader_address(&usage->reader, node)
                                               : reader_place(&usage->reader, node);
    if (!place) {
        note_unknown(usage, node);
        return;
    }
    for (size_t d = 0; !c_is_address(node) && d < place->operand_count; d++) {
        note_excess(usage, place->operands[d], place->variable->extents[d]);
    }
    if (place->variable->index < usage->count) {
        note_buffer(usage, node, place);
    }
    ir_expr_free(place);
}
