// Addresses, and the places from which values are read.
#include "loops/parse/reader.h"

static struct ir_expr *move_address(struct ir_expr *address, const char *op, struct ir_expr *by)
{
    if (!address || !by) {
        return compose_with(address, by);
    }
    struct ir_expr **offset = &address->operands[address->operand_count - 1];
    if ((*offset)->op == IR_CONSTANT && (*offset)->integer == 0 && *op == '+') {
        ir_expr_free(*offset);
        *offset = by;
        return address;
    }
    if (!ir_same_type((*offset)->type, by->type) || by->type.kind == IR_UNSIGNED) {
        struct ir_type wide = {IR_SIGNED, 8}; // A negative offset must stay negative.
        *offset = compose_convert(wide, *offset);
        by = compose_convert(wide, by);
    }
    *offset = compose_binary(op, *offset, by);
    return address;
}

static struct ir_expr *read_offset(struct c_reader *reader, const struct c_node *node,
                                   const char *op)
{
    bool is_first = c_is_address(node->children[0]);
    struct ir_expr *address = reader_address(reader, node->children[!is_first]);
    return address ? move_address(address, op, reader_value(reader, node->children[is_first]))
                   : NULL;
}

static bool same_shape(CXType a, CXType b)
{
    if (c_is_array(a) || c_is_array(b)) {
        return a.kind == CXType_ConstantArray && b.kind == a.kind &&
               clang_getArraySize(a) == clang_getArraySize(b) &&
               same_shape(c_element(a), c_element(b));
    }
    return ir_same_type(compose_type(a), compose_type(b));
}

static bool is_shadowed(const struct c_reader *reader, const struct c_symbol *symbol)
{
    C_EACH_UNDER(node, reader->forest, reader->root) {
        if (node->symbol && node->symbol != symbol &&
            strcmp(node->symbol->name, symbol->name) == 0) {
            return true;
        }
    }
    return false;
}

static struct ir_expr *read_variable(struct c_reader *reader, const struct c_symbol *symbol)
{
    if (reader->frame && !reader->frame->is_walked &&
        (symbol->declaration || is_shadowed(reader, symbol))) {
        return reader_refuse(reader, "it calls a function whose %s cannot be followed",
                             symbol->name);
    }
    return compose_access(reader_variable(reader, symbol));
}

struct ir_expr *reader_address(struct c_reader *reader, const struct c_node *node)
{
    CXType type = c_type(node);
    if (node->kind == CXCursor_ParenExpr || c_is_written_cast(node) || c_is_implicit_cast(node)) {
        const struct c_node *inner = c_last_child(node);
        bool is_same =
            node->kind == CXCursor_ParenExpr ||
            same_shape(c_element(type), c_element(c_type(inner))) ||
            (!c_is_written_cast(node) && c_element(type).kind == c_element(c_type(inner)).kind &&
             c_is_array(c_element(type)));
        if (c_is_address(inner) && is_same) {
            return reader_address(reader, inner);
        }
        return reader_refuse(reader, "it converts a pointer to another type");
    }
    if (c_is_operator(node, 2, "+") || c_is_operator(node, 2, "-")) {
        return read_offset(reader, node, node->op);
    }
    if (c_is_operator(node, 1, "&")) {
        struct ir_expr *place = reader_place(reader, node->children[0]);
        if (place && !place->operand_count) {
            ir_expr_free(place);
            return reader_refuse(reader, "it takes the address of a variable");
        }
        return place;
    }
    struct ir_expr *address = node->symbol ? reader_substitute(reader, node) : NULL;
    if (address) {
        return address;
    }
    if (!node->symbol && !c_is_array(type) && node->kind != CXCursor_MemberRefExpr) {
        bool is_loaded = node->kind == CXCursor_ArraySubscriptExpr || c_is_operator(node, 1, "*");
        return reader_refuse(reader, is_loaded ? "it reads a pointer from an array of pointers, "
                                                 "whose rows may overlap"
                                               : "it moves or chooses a pointer");
    }
    address = reader_place(reader, node);
    if (address && node->symbol && address->variable->is_pointer) {
        reader->uses_moved_pointer |= node->symbol->cursor.kind != CXCursor_ParmDecl ||
                                      !flow_is_private(node->symbol) ||
                                      flow_is_written(node->symbol, 0, SIZE_MAX);
    }
    return compose_with(address, compose_integer(IR_INT, 0));
}

struct ir_expr *reader_place(struct c_reader *reader, const struct c_node *node)
{
    if (clang_isVolatileQualifiedType(c_type(node))) {
        return reader_refuse(reader, "it uses a volatile object");
    }
    if (node->kind == CXCursor_ParenExpr) {
        return reader_place(reader, node->children[0]);
    }
    if (node->symbol) {
        return read_variable(reader, node->symbol);
    }
    if (node->kind == CXCursor_ArraySubscriptExpr) {
        bool has_array = c_is_address(node->children[0]) || c_is_address(node->children[1]);
        return has_array ? read_offset(reader, node, "+")
                         : reader_refuse_type(reader, node->children[0]);
    }
    if (c_is_operator(node, 1, "*")) {
        return reader_address(reader, node->children[0]);
    }
    return reader_refuse(reader, node->kind == CXCursor_MemberRefExpr
                                     ? "it uses a member of a struct"
                                     : "it has a kind of expression that is not analysed");
}
