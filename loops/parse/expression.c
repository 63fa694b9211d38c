// Values, and the reasons why some cannot be read.
#include <stdarg.h>
#include <stdio.h>

#include "loops/parse/reader.h"

enum {
    MAX_EFFORT = 20000
};

void *reader_refuse(struct c_reader *reader, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    xstrset(&reader->reason, reason);
    return NULL;
}

void *reader_refuse_type(struct c_reader *reader, const struct c_node *node)
{
    char *type = c_string(clang_getTypeSpelling(clang_getCursorType(node->cursor)));
    reader_refuse(reader, "it uses a value of the type %s", type);
    free(type);
    return NULL;
}

static struct ir_expr *read_name(struct c_reader *reader, const struct c_node *node)
{
    CXType type = c_type(node);
    struct ir_expr *value = NULL;
    if (!node->symbol || (clang_isConstQualifiedType(type) &&
                          clang_Cursor_hasVarDeclGlobalStorage(node->symbol->cursor) == 1)) {
        value = compose_evaluated(node->cursor);
    } else {
        value = reader_substitute(reader, node);
    }
    return value ? value : reader_place(reader, node);
}

static struct ir_expr *read_operator(struct c_reader *reader, const struct c_node *node)
{
    const char *op = node->op;
    if (!*op) {
        return reader_refuse(reader, "it has an operator that is not analysed");
    }
    if (node->kind == CXCursor_CompoundAssignOperator || strcmp(op, "=") == 0 ||
        strcmp(op, "++") == 0 || strcmp(op, "--") == 0 || strcmp(op, ",") == 0) {
        return reader_refuse(reader, "it has '%s' inside an expression", op);
    }
    struct ir_expr *first = reader_value(reader, node->children[0]);
    if (node->count == 1) {
        return compose_unary(op, first);
    }
    return first ? compose_binary(op, first, reader_value(reader, node->children[1])) : NULL;
}

static struct ir_expr *read_value(struct c_reader *reader, const struct c_node *node)
{
    if (node->symbol && node->symbol->is_given) {
        return compose_access(reader_variable(reader, node->symbol));
    }
    if (node->kind == CXCursor_ParenExpr || c_is_written_cast(node) || c_is_implicit_cast(node)) {
        return reader_value(reader, c_last_child(node));
    }
    struct ir_expr *constant;
    switch (node->kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr:
        constant = compose_evaluated(node->cursor);
        return constant ? constant : reader_refuse(reader, "it takes a size that is not constant");
    case CXCursor_DeclRefExpr:
        return read_name(reader, node);
    case CXCursor_CallExpr:
        return reader_call(reader, node);
    case CXCursor_ConditionalOperator:
        return compose_conditional(reader_value(reader, node->children[0]),
                                   reader_value(reader, node->children[1]),
                                   reader_value(reader, node->children[2]));
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return c_is_operator(node, 1, "*") ? reader_place(reader, node)
                                           : read_operator(reader, node);
    default:
        return reader_place(reader, node);
    }
}

struct ir_expr *reader_value(struct c_reader *reader, const struct c_node *node)
{
    bool is_comparison = c_type(node).kind == CXType_Bool &&
                         c_bare(node)->kind == CXCursor_BinaryOperator &&
                         !reader->forest->unit->is_c;
    struct ir_type type = is_comparison ? IR_INT : compose_type(c_type(node));
    if (type.kind == IR_OTHER && node->kind != CXCursor_CallExpr) {
        return reader_refuse_type(reader, node);
    }
    if (++reader->effort > MAX_EFFORT) {
        return reader_refuse(reader, "it is too large once its temporaries are written out");
    }
    return compose_convert(type, read_value(reader, node));
}
