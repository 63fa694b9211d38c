// Expressions that stand as statements, and declarations.
#include "loops/parse/reader.h"

static bool is_assignment(const struct c_node *node)
{
    return node->kind == CXCursor_CompoundAssignOperator || c_is_operator(node, 2, "=");
}

static bool reads_memory(const struct ir_expr *expr)
{
    bool reads = expr->op == IR_ACCESS && expr->variable->storage == IR_GLOBAL;
    for (size_t i = 0; i < expr->operand_count; i++) {
        reads |= expr->op == IR_ACCESS || reads_memory(expr->operands[i]);
    }
    return reads;
}

// If `node` is itself an assignment, that goes to `out`, and the value is read back.
static struct ir_expr *read_assigned(struct c_reader *reader, const struct c_node *node,
                                     struct ir_block *out)
{
    if (!is_assignment(c_bare(node))) {
        return reader_value(reader, node);
    }
    if (!reader_effect(reader, c_bare(node), out)) {
        return NULL;
    }
    const struct ir_expr *target = out->items[out->count - 1]->target;
    for (size_t i = 0; i < target->operand_count; i++) {
        if (reads_memory(target->operands[i])) {
            return reader_refuse(reader, "it has '=' inside an expression");
        }
    }
    return compose_convert(compose_type(c_type(node)), ir_expr_copy(target));
}

static struct ir_expr *read_target(struct c_reader *reader, const struct c_node *node)
{
    if (compose_type(c_type(node)).kind != IR_OTHER) {
        return reader_place(reader, node);
    }
    if (c_is_address(node)) {
        return reader_refuse(reader, "it changes a pointer");
    }
    return reader_value(reader, node); // For its reason.
}

static bool read_assignment(struct c_reader *reader, const struct c_node *node,
                            struct ir_block *out)
{
    struct ir_expr *target = read_target(reader, node->children[0]);
    if (!target) {
        return false;
    }
    struct ir_expr *value = node->count == 2 ? read_assigned(reader, node->children[1], out)
                                             : compose_integer(IR_INT, 1);
    char op[sizeof node->op];
    memcpy(op, node->op, sizeof op);
    op[strlen(op) - 1] = '\0'; // "+" of both "+=" and "++".
    if (*op) {
        value = compose_binary(op, reader_value(reader, node->children[0]), value);
    }
    struct ir_statement *statement = reader_add(out, IR_ASSIGN, node);
    statement->target = target;
    statement->value = compose_convert(target->type, value);
    return statement->value;
}

bool reader_effect(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    node = c_bare(node);
    reader->effort = 0;
    if (c_is_operator(node, 2, ",")) {
        return reader_effect(reader, node->children[0], out) &&
               reader_effect(reader, node->children[1], out);
    }
    if ((is_assignment(node) && node->op[0]) || c_is_operator(node, 1, "++") ||
        c_is_operator(node, 1, "--")) {
        return read_assignment(reader, node, out);
    }
    if (node->kind == CXCursor_CStyleCastExpr && c_type(node).kind == CXType_Void) {
        return reader_effect(reader, c_last_child(node), out);
    }
    struct ir_expr *unused = reader_value(reader, node);
    bool ok = unused;
    ir_expr_free(unused);
    return ok;
}

// `float sums[4] = {0}`, as a declaration and an assignment to each element.
static bool read_list(struct c_reader *reader, const struct ir_variable *variable,
                      const struct c_node *list, struct ir_block *out)
{
    enum {
        MAX_ELEMENTS = 32
    };
    if (variable->rank != 1 || list->kind != CXCursor_InitListExpr || !variable->extents[0] ||
        variable->extents[0]->integer > MAX_ELEMENTS) {
        return reader_refuse(reader, "it gives the array %s its first values", variable->name);
    }
    for (int64_t i = 0; i < variable->extents[0]->integer; i++) {
        struct ir_statement *statement = reader_add(out, IR_ASSIGN, list);
        statement->target = compose_with(compose_access(variable), compose_integer(IR_INT, i));
        statement->value = compose_convert(
            variable->type, (size_t)i < list->count ? reader_value(reader, list->children[i])
                                                    : compose_integer(IR_INT, 0));
        if (!statement->value) {
            return false;
        }
    }
    return true;
}

bool reader_declaration(struct c_reader *reader, const struct c_node *node, struct ir_block *out)
{
    if (node->kind != CXCursor_VarDecl) {
        return reader_refuse(reader, "it declares a type or a function");
    }
    reader->effort = 0;
    const struct ir_variable *variable = reader_variable(reader, node->symbol);
    const struct c_node *value = c_initializer(node);
    if (clang_Cursor_hasVarDeclGlobalStorage(node->cursor) == 1) {
        return reader_refuse(reader, "it declares the static variable %s", variable->name);
    }
    if (variable->is_pointer) {
        return reader_refuse(reader, "it declares the pointer %s", variable->name);
    }
    if (variable->type.kind == IR_OTHER || clang_isVolatileQualifiedType(c_type(node))) {
        return reader_refuse(reader, "it declares %s, which is no plain number", variable->name);
    }
    for (size_t d = 0; d < variable->rank; d++) {
        if (!variable->extents[d]) {
            return reader_refuse(reader, "it declares %s, whose size varies", variable->name);
        }
    }
    struct ir_statement *statement = reader_add(out, IR_DECLARE, node);
    statement->variable = variable;
    if (value && variable->rank) {
        return read_list(reader, variable, value, out);
    }
    statement->value = value ? reader_value(reader, value) : NULL;
    return !value || statement->value;
}
