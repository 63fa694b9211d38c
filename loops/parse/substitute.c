// Temporaries, written out where they are used, so that subscripts are in terms of the counters.
#include "loops/ir/polynomial.h"
#include "loops/parse/reader.h"

static struct ir_expr *read_either(struct c_reader *reader, const struct c_node *node)
{
    bool is_address = c_is_address(node);
    return is_address ? reader_address(reader, node) : reader_value(reader, node);
}

static bool is_redeclared(const struct c_reader *reader, const struct c_symbol *symbol,
                          size_t first, size_t last)
{
    for (size_t i = first; i <= last; i++) {
        const struct c_node *node = reader->forest->nodes[i];
        if (node->kind == CXCursor_VarDecl && strcmp(node->symbol->name, symbol->name) == 0) {
            return true;
        }
    }
    return false;
}

// It means the same throughout those nodes. Of an address, only the subscripts are read.
static bool is_stable(const struct c_reader *reader, const struct ir_expr *expr, bool is_address,
                      size_t first, size_t last)
{
    if (expr->op == IR_ACCESS) {
        const struct c_symbol *symbol = reader->symbols[expr->variable->index];
        bool is_array = is_address && !expr->variable->is_pointer;
        if ((expr->operand_count && !is_address && !reader->substitutes_all) ||
            is_redeclared(reader, symbol, first, last) ||
            (!is_array && (!flow_is_private(symbol) || flow_is_written(symbol, first, last)))) {
            return false;
        }
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        if (!is_stable(reader, expr->operands[i], false, first, last)) {
            return false;
        }
    }
    return is_address || ir_is_integer(expr->type);
}

// `&A[0][0]` is how people run through all the rows of an array as if they were one.
static bool may_leave_its_row(const struct ir_expr *address)
{
    size_t count = address->operand_count;
    return count > 1 && address->operands[count - 2]->op == IR_CONSTANT;
}

static bool is_in_loop(const struct c_node *node)
{
    do {
        node = node->parent;
    } while (node && !flow_is_loop(node));
    return node;
}

// Outside all loops, a quotient is of more use as a size of its own.
static bool is_worthwhile(const struct c_reader *reader, const struct ir_expr *value,
                          const struct c_node *definition)
{
    struct ir_polynomial polynomial;
    bool is_polynomial = ir_polynomial_of(value, &polynomial);
    ir_polynomial_clear(&polynomial);
    return is_polynomial || reader->substitutes_all || is_in_loop(definition);
}

static struct ir_expr *substitute_inlined(struct c_reader *reader, const struct c_node *use)
{
    const struct c_frame *frame = reader->frame;
    const struct c_node *declaration = use->symbol->declaration;
    if (!declaration || !flow_is_private(use->symbol) ||
        flow_is_written(use->symbol, 0, SIZE_MAX)) {
        return NULL;
    }
    if (declaration->kind == CXCursor_VarDecl) {
        const struct c_node *value = c_initializer(declaration);
        return value && !c_contains(value, use) ? read_either(reader, value) : NULL;
    }
    size_t argument = 1;
    for (size_t i = 0; i < declaration->place; i++) {
        argument += frame->callee->children[i]->kind == CXCursor_ParmDecl;
    }
    reader->frame = frame->caller;
    struct ir_expr *value = read_either(reader, frame->call->children[argument]);
    reader->frame = frame;
    return value;
}

struct ir_expr *reader_substitute(struct c_reader *reader, const struct c_node *use)
{
    bool is_address = c_is_address(use);
    struct ir_expr *value = NULL;
    bool ok;
    if (reader->frame &&
        (!reader->frame->is_walked || use->symbol->cursor.kind == CXCursor_ParmDecl)) {
        value = substitute_inlined(reader, use);
        ok = value;
    } else {
        size_t last;
        const struct c_node *node;
        bool is_temporary =
            c_type(use).kind == CXType_Pointer || ir_is_integer(compose_type(c_type(use)));
        const struct c_node *definition =
            is_temporary ? flow_definition(reader->forest, use, &last) : NULL;
        if (definition && flow_defined(definition, &node)) {
            value = read_either(reader, node);
        }
        ok = value && is_stable(reader, value, is_address, definition->number, last) &&
             (is_address || is_worthwhile(reader, value, definition));
    }
    if (!ok || (is_address && may_leave_its_row(value))) {
        ir_expr_free(value);
        return NULL;
    }
    return value;
}

bool reader_is_substituted(struct c_reader *reader, const struct c_node *node)
{
    const struct c_node *value;
    const struct c_symbol *symbol = flow_defined(node, &value);
    if (!symbol || !(is_in_loop(node) || reader->substitutes_all)) {
        return false;
    }
    bool is_used = false;
    for (size_t i = 0; i < symbol->use_count; i++) {
        const struct c_node *use = symbol->uses[i];
        const struct c_node *other;
        if (flow_may_write(use)) {
            if (flow_defined(use->parent, &other) != symbol || node->kind == CXCursor_VarDecl) {
                return false;
            }
            continue;
        }
        reader->effort = 0;
        struct ir_expr *substitute = reader_substitute(reader, use);
        if (!substitute) {
            return false;
        }
        ir_expr_free(substitute);
        size_t last;
        is_used |= flow_definition(reader->forest, use, &last) == node;
    }
    return is_used; // Then its value has been read, and so has no effects.
}
