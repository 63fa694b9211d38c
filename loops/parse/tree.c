#include "loops/parse/tree.h"

struct building {
    struct c_forest *forest;
    struct c_node *parent;
};

static void link_symbol(struct c_forest *forest, struct c_node *node)
{
    CXCursor named = clang_getCanonicalCursor(clang_getCursorReferenced(node->cursor));
    if (named.kind != CXCursor_VarDecl && named.kind != CXCursor_ParmDecl) {
        return;
    }
    union map_value *slot = map_put(&forest->symbols, &named.data[0], sizeof named.data[0], NULL);
    if (!slot->pointer) {
        struct c_symbol symbol = {.cursor = named, .name = c_name(named)};
        slot->pointer = xmemdup(&symbol, sizeof symbol);
    }
    struct c_symbol *symbol = node->symbol = slot->pointer;
    if (node->kind == CXCursor_DeclRefExpr) {
        *ARRAY_PUSH(symbol->uses, symbol->use_count) = node;
    } else {
        symbol->declaration = node;
    }
}

void c_forest_give(struct c_forest *forest, struct c_node *node, const char *name)
{
    union map_value *slot = map_put(&forest->symbols, name, strlen(name), NULL);
    if (!slot->pointer) {
        struct c_symbol symbol = {.cursor = node->cursor, .name = xstrdup(name), .is_given = true};
        slot->pointer = xmemdup(&symbol, sizeof symbol);
    }
    node->symbol = slot->pointer;
}

static struct c_node *build(struct c_forest *forest, CXCursor cursor, struct c_node *parent);

static enum CXChildVisitResult count_child(CXCursor cursor, CXCursor parent, CXClientData count)
{
    (void)parent;
    *(int *)count += cursor.kind == CXCursor_ForStmt ? 1 : 2;
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const struct building *building = data;
    int count = 0;
    if (cursor.kind == CXCursor_UnexposedStmt) {
        clang_visitChildren(cursor, count_child, &count);
    }
    if (count == 1) { // A loop under `#pragma unroll` or its like.
        return CXChildVisit_Recurse;
    }
    if (!clang_isAttribute(cursor.kind)) {
        build(building->forest, cursor, building->parent);
    }
    return CXChildVisit_Continue;
}

static struct c_node *build(struct c_forest *forest, CXCursor cursor, struct c_node *parent)
{
    struct c_node *node = xcalloc(1, sizeof *node);
    *node = (struct c_node){
        .cursor = cursor, .kind = cursor.kind, .parent = parent, .number = forest->node_count};
    *ARRAY_PUSH(forest->nodes, forest->node_count) = node;
    if (parent) {
        node->place = parent->count;
        *ARRAY_PUSH(parent->children, parent->count) = node;
    }
    if (node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_VarDecl ||
        node->kind == CXCursor_ParmDecl) {
        link_symbol(forest, node);
    }
    clang_visitChildren(cursor, add_child, &(struct building){forest, node});
    node->last = forest->node_count - 1;
    return node;
}

static struct c_node *find_function(const struct c_forest *forest, CXCursor function)
{
    for (size_t i = 0; i < forest->function_count; i++) {
        if (clang_equalCursors(forest->functions[i]->cursor, function)) {
            return forest->functions[i];
        }
    }
    return NULL;
}

static CXCursor called_definition(const struct c_node *call)
{
    return clang_getCursorDefinition(clang_getCursorReferenced(call->cursor));
}

// Of the system's functions, only those as short as std::min are of use.
static bool is_followed(CXCursor callee)
{
    enum {
        SHORT_BYTES = 400
    };
    return callee.kind == CXCursor_FunctionDecl &&
           (!c_is_system(callee) ||
            (c_end(callee) - c_begin(callee) < SHORT_BYTES &&
             clang_getResultType(clang_getCursorType(callee)).kind != CXType_Void &&
             clang_getCanonicalType(clang_getCursorResultType(callee)).kind != CXType_Vector));
}

struct c_node *c_forest_add(struct c_forest *forest, CXCursor function)
{
    struct c_node *root = find_function(forest, function);
    if (root) {
        return root;
    }
    root = build(forest, function, NULL);
    *ARRAY_PUSH(forest->functions, forest->function_count) = root;
    C_EACH_UNDER(node, forest, root) {
        if (node->kind == CXCursor_CallExpr && is_followed(called_definition(node))) {
            c_forest_add(forest, called_definition(node));
        }
    }
    return root;
}

struct c_node *c_forest_callee(const struct c_forest *forest, const struct c_node *call)
{
    return find_function(forest, called_definition(call));
}

static void free_symbol(void *pointer)
{
    struct c_symbol *symbol = pointer;
    free(symbol->name);
    free(symbol->uses);
    free(symbol);
}

void c_forest_clear(struct c_forest *forest)
{
    for (size_t i = 0; i < forest->node_count; i++) {
        free(forest->nodes[i]->children);
        free(forest->nodes[i]);
    }
    free(forest->nodes);
    free(forest->functions);
    map_clear(&forest->symbols, free_symbol);
    *forest = (struct c_forest){0};
}

bool c_is_implicit_cast(const struct c_node *node)
{
    return node->kind == CXCursor_UnexposedExpr && node->count == 1 &&
           clang_equalRanges(clang_getCursorExtent(node->cursor),
                             clang_getCursorExtent(node->children[0]->cursor));
}

bool c_is_written_cast(const struct c_node *node)
{
    return node->count && (node->kind == CXCursor_CStyleCastExpr ||
                           (node->kind >= CXCursor_CXXStaticCastExpr &&
                            node->kind <= CXCursor_CXXFunctionalCastExpr));
}

const struct c_node *c_bare(const struct c_node *node)
{
    while (node->kind == CXCursor_ParenExpr || c_is_implicit_cast(node)) {
        node = node->children[0];
    }
    return node;
}

const struct c_node *c_initializer(const struct c_node *declaration)
{
    CXCursor value = clang_Cursor_getVarDeclInitializer(declaration->cursor);
    return clang_Cursor_isNull(value) || !declaration->count ? NULL : c_last_child(declaration);
}

CXType c_type(const struct c_node *node)
{
    return clang_getCanonicalType(clang_getCursorType(node->cursor));
}

bool c_is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_VariableArray ||
           type.kind == CXType_IncompleteArray;
}

bool c_is_address(const struct c_node *node)
{
    return c_type(node).kind == CXType_Pointer || c_is_array(c_type(node));
}

CXType c_element(CXType type)
{
    return c_is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
}
