#include "loops/parse/flow.h"

static const struct c_node *with_parentheses(const struct c_node *node)
{
    while (node->parent->kind == CXCursor_ParenExpr) {
        node = node->parent;
    }
    return node;
}

bool flow_may_write(const struct c_node *use)
{
    const struct c_node *user = with_parentheses(use)->parent;
    bool is_const = clang_isConstQualifiedType(c_type(use)) && !c_is_array(c_type(use));
    bool is_extent =
        (clang_isDeclaration(user->kind) && c_initializer(user) != with_parentheses(use)) ||
        (c_is_written_cast(user) && c_last_child(user) != with_parentheses(use));
    return !is_const && !is_extent && !c_is_implicit_cast(user) && user->kind != CXCursor_UnaryExpr;
}

static bool is_assigned(const struct c_node *use)
{
    return flow_may_write(use) && c_is_operator(with_parentheses(use)->parent, 2, "=");
}

bool flow_is_written(const struct c_symbol *symbol, size_t first, size_t last)
{
    for (size_t i = 0; i < symbol->use_count; i++) {
        const struct c_node *use = symbol->uses[i];
        if (first <= use->number && use->number <= last && flow_may_write(use)) {
            return true;
        }
    }
    return false;
}

static bool use_escapes(const struct c_node *node)
{
    while (c_is_address(node)) {
        node = node->parent;
        if (node->kind == CXCursor_UnaryExpr) {
            return false;
        }
        if (node->kind != CXCursor_ParenExpr && node->kind != CXCursor_ArraySubscriptExpr &&
            !c_is_implicit_cast(node) && !c_is_operator(node, 1, "*")) {
            return true;
        }
    }
    const struct c_node *user = with_parentheses(node)->parent;
    return user->kind == CXCursor_UnaryOperator && (!user->op[0] || c_is_operator(user, 1, "&"));
}

bool flow_address_escapes(const struct c_symbol *symbol)
{
    for (size_t i = 0; i < symbol->use_count; i++) {
        if (use_escapes(symbol->uses[i])) {
            return true;
        }
    }
    return false;
}

bool flow_is_private(const struct c_symbol *symbol)
{
    if (symbol->is_given) {
        return true;
    }
    CXType type = clang_getCanonicalType(clang_getCursorType(symbol->cursor));
    if (!symbol->declaration || clang_Cursor_hasVarDeclGlobalStorage(symbol->cursor) == 1 ||
        clang_isVolatileQualifiedType(type)) {
        return false;
    }
    if (c_is_array(type) && symbol->cursor.kind == CXCursor_VarDecl) {
        return !flow_address_escapes(symbol);
    }
    for (size_t i = 0; i < symbol->use_count; i++) {
        const struct c_node *user = with_parentheses(symbol->uses[i])->parent;
        if (flow_may_write(symbol->uses[i]) && (!user->op[0] || c_is_operator(user, 1, "&"))) {
            return false;
        }
    }
    return true;
}

struct c_symbol *flow_defined(const struct c_node *node, const struct c_node **value)
{
    if (node->kind == CXCursor_VarDecl) {
        *value = c_initializer(node);
        return *value ? node->symbol : NULL;
    }
    if (c_is_operator(node, 2, "=")) {
        *value = node->children[1];
        return c_bare(node->children[0])->symbol;
    }
    return NULL;
}

// The last definition that is sure to be passed on the way through `node`.
static const struct c_node *definition_in(const struct c_node *node, const struct c_symbol *symbol)
{
    const struct c_node *value;
    if (flow_defined(node, &value) == symbol) {
        return node;
    }
    if (node->kind == CXCursor_ForStmt && node->count == 4) {
        return definition_in(node->children[0], symbol);
    }
    const struct c_node *found = NULL;
    if (node->kind == CXCursor_DeclStmt || c_is_operator(node, 2, ",")) {
        for (size_t i = node->count; i-- > 0 && !found;) {
            found = definition_in(node->children[i], symbol);
        }
    }
    return found;
}

static bool is_label(const struct c_node *node)
{
    return node->kind == CXCursor_LabelStmt || node->kind == CXCursor_CaseStmt ||
           node->kind == CXCursor_DefaultStmt;
}

static bool has_label(const struct c_forest *forest, size_t first, size_t last)
{
    while (first <= last && !is_label(forest->nodes[first])) {
        first++;
    }
    return first <= last;
}

// The nearest definition that every path to `use` passes, whatever writes follow it.
static const struct c_node *dominator(const struct c_forest *forest, const struct c_node *use,
                                      size_t *last)
{
    for (const struct c_node *node = use; node->parent; node = node->parent) {
        const struct c_node *parent = node->parent;
        const struct c_node *found = NULL;
        *last = node->last;
        if (parent->kind == CXCursor_ForStmt && node->place > 0 && parent->count >= 3) {
            bool has_start = parent->count == 4 || parent->children[0]->kind == CXCursor_DeclStmt;
            found = has_start ? definition_in(parent->children[0], use->symbol) : NULL;
            *last = parent->last;
        } else if (parent->kind == CXCursor_CompoundStmt || parent->kind == CXCursor_DeclStmt) {
            for (size_t i = node->place; i-- > 0 && !found;) {
                found = definition_in(parent->children[i], use->symbol);
            }
        }
        if (found) {
            return has_label(forest, found->number, *last) ? NULL : found;
        }
    }
    return NULL;
}

const struct c_node *flow_definition(const struct c_forest *forest, const struct c_node *use,
                                     size_t *last)
{
    const struct c_node *found = flow_is_private(use->symbol) ? dominator(forest, use, last) : NULL;
    return found && !flow_is_written(use->symbol, found->last + 1, *last) ? found : NULL;
}

bool flow_is_loop(const struct c_node *node)
{
    return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
           node->kind == CXCursor_DoStmt;
}

static bool may_run_after(const struct c_forest *forest, const struct c_node *node,
                          const struct c_node *loop)
{
    const struct c_node *outer = loop;
    bool may = node->number > loop->number;
    for (; outer->parent; outer = outer->parent) {
        may |= flow_is_loop(outer->parent) && c_contains(outer->parent, node);
    }
    return may || has_label(forest, outer->number, outer->last);
}

bool flow_is_read_after(const struct c_forest *forest, const struct c_symbol *symbol,
                        const struct c_node *loop)
{
    if (symbol->declaration && c_contains(loop, symbol->declaration)) {
        return false;
    }
    for (size_t i = 0; i < symbol->use_count; i++) {
        const struct c_node *use = symbol->uses[i];
        bool is_inside = c_contains(loop, use) && !c_contains(loop->children[0], use);
        if (is_inside || is_assigned(use) || !may_run_after(forest, use, loop)) {
            continue;
        }
        size_t last;
        const struct c_node *found = dominator(forest, use, &last);
        if (!found || c_contains(loop, found) ||
            (found->number < loop->number && loop->number <= last)) {
            return true;
        }
    }
    return false;
}

// The loop or switch to which a `break` or a `case` belongs lies within `statement`.
static bool belongs_within(const struct c_node *node, const struct c_node *statement)
{
    for (const struct c_node *outer = node->parent; outer != statement; outer = outer->parent) {
        if (outer->kind == CXCursor_SwitchStmt ||
            (node->kind == CXCursor_BreakStmt && flow_is_loop(outer))) {
            return true;
        }
    }
    return false;
}

const struct c_node *flow_jump(const struct c_forest *forest, const struct c_node *statement)
{
    C_EACH_UNDER(node, forest, statement) {
        if (node->kind == CXCursor_ReturnStmt || node->kind == CXCursor_GotoStmt ||
            node->kind == CXCursor_IndirectGotoStmt || node->kind == CXCursor_LabelStmt) {
            return node;
        }
        if ((node->kind == CXCursor_BreakStmt || is_label(node)) &&
            !belongs_within(node, statement)) {
            return node;
        }
    }
    return NULL;
}
