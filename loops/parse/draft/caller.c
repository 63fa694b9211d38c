#include "loops/parse/draft/caller.h"

#include <math.h>

#include "base/file.h"

enum {
    DEEPEST_VALUE = 12
};

const struct c_node *caller_find(struct c_forest *forest, CXCursor entry)
{
    CXCursor program = c_unit_definition(forest->unit, "main");
    if (clang_Cursor_isNull(program)) {
        return NULL;
    }
    const struct c_node *root = c_forest_add(forest, entry);
    size_t first = forest->node_count;
    c_forest_add(forest, program);
    for (size_t i = first; i < forest->node_count; i++) {
        const struct c_node *node = forest->nodes[i];
        if (node->kind == CXCursor_CallExpr && c_forest_callee(forest, node) == root &&
            (int)node->count - 1 == clang_Cursor_getNumArguments(entry)) {
            return node;
        }
    }
    return NULL;
}

static bool evaluate(const struct c_forest *forest, const struct c_node *node, int depth,
                     double *out);

static const struct c_node *parameter_at(const struct c_node *function, size_t index)
{
    for (size_t i = 0; function && i < function->count; i++) {
        if (function->children[i]->kind == CXCursor_ParmDecl && index-- == 0) {
            return function->children[i];
        }
    }
    return NULL;
}

// `&x` is an argument of a function that has `*parameter = value`.
static bool evaluate_stored(const struct c_forest *forest, const struct c_node *address, int depth,
                            double *out)
{
    const struct c_node *call = address->parent;
    const struct c_node *parameter =
        call->kind == CXCursor_CallExpr
            ? parameter_at(c_forest_callee(forest, call), address->place - 1)
            : NULL;
    for (size_t i = parameter ? parameter->symbol->use_count : 0; i-- > 0;) {
        const struct c_node *target = parameter->symbol->uses[i]->parent->parent;
        if (c_is_operator(target, 1, "*") && c_is_operator(target->parent, 2, "=") &&
            target->place == 0) {
            return evaluate(forest, target->parent->children[1], depth, out);
        }
    }
    return false;
}

static bool evaluate_passed(const struct c_forest *forest, const struct c_node *parameter,
                            int depth, double *out)
{
    for (size_t i = 0; i < forest->node_count; i++) {
        const struct c_node *call = forest->nodes[i];
        for (size_t a = 1; call->kind == CXCursor_CallExpr && a < call->count; a++) {
            if (parameter_at(c_forest_callee(forest, call), a - 1) == parameter) {
                return evaluate(forest, call->children[a], depth, out);
            }
        }
    }
    return false;
}

// The last value before the use that can be worked out, since later ones come from options.
static bool evaluate_variable(const struct c_forest *forest, const struct c_node *use, int depth,
                              double *out)
{
    const struct c_symbol *symbol = use->symbol;
    for (size_t i = symbol->use_count; i-- > 0;) {
        const struct c_node *user = symbol->uses[i]->parent;
        const struct c_node *value;
        if (user->last < use->number &&
            ((flow_defined(user, &value) == symbol && evaluate(forest, value, depth, out)) ||
             (c_is_operator(user, 1, "&") && evaluate_stored(forest, user, depth, out)))) {
            return true;
        }
    }
    const struct c_node *declaration = symbol->declaration;
    if (declaration && declaration->kind == CXCursor_ParmDecl) {
        return evaluate_passed(forest, declaration, depth, out);
    }
    return declaration && c_initializer(declaration) &&
           evaluate(forest, c_initializer(declaration), depth, out);
}

static bool evaluate_constant(CXCursor cursor, double *out)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    CXEvalResultKind kind = result ? clang_EvalResult_getKind(result) : CXEval_UnExposed;
    if (kind == CXEval_Int || kind == CXEval_Float) {
        *out = kind == CXEval_Int ? (double)clang_EvalResult_getAsLongLong(result)
                                  : clang_EvalResult_getAsDouble(result);
    }
    clang_EvalResult_dispose(result);
    return kind == CXEval_Int || kind == CXEval_Float;
}

static bool evaluate(const struct c_forest *forest, const struct c_node *node, int depth,
                     double *out)
{
    node = c_bare(node);
    if (depth++ > DEEPEST_VALUE || evaluate_constant(node->cursor, out)) {
        return depth <= DEEPEST_VALUE + 1;
    }
    if (node->symbol) {
        return node->symbol->declaration ? evaluate_variable(forest, node, depth, out)
                                         : evaluate_constant(node->symbol->cursor, out);
    }
    if (c_is_written_cast(node)) {
        return evaluate(forest, c_last_child(node), depth, out);
    }
    if (node->kind == CXCursor_ConditionalOperator) {
        return evaluate(forest, node->children[2], depth, out) ||
               evaluate(forest, node->children[1], depth, out);
    }
    double a;
    double b;
    char op = node->op[0];
    if (node->kind != CXCursor_BinaryOperator || !op || !strchr("+-*/", op) ||
        !evaluate(forest, node->children[0], depth, &a) ||
        !evaluate(forest, node->children[1], depth, &b)) {
        return false;
    }
    *out = op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : a / b;
    *out = ir_is_integer(compose_type(c_type(node))) ? trunc(*out) : *out;
    return true;
}

bool caller_value(const struct c_forest *forest, const struct c_node *argument, double *out)
{
    return evaluate(forest, argument, 0, out) && isfinite(*out);
}

static bool add_definer(CXCursor declaration, struct strings *sources)
{
    char *header = c_string(clang_getFileName(c_file(clang_getCursorLocation(declaration))));
    char *beside = xformat("%.*s.c", (int)(path_extension(header) - header), header);
    char *path = path_normal(NULL, beside);
    bool found = text_ends_with(header, ".h") && file_exists(path);
    if (found) {
        strings_add_unique(sources, path);
    }
    free(path);
    free(beside);
    free(header);
    return found;
}

bool caller_sources(const struct c_unit *unit, CXCursor function, struct strings *sources)
{
    struct c_forest forest = {.unit = unit};
    bool found = true;
    c_forest_add(&forest, function);
    for (size_t i = 0; i < forest.node_count; i++) {
        CXCursor called = clang_getCursorReferenced(forest.nodes[i]->cursor);
        if (forest.nodes[i]->kind == CXCursor_CallExpr && called.kind == CXCursor_FunctionDecl &&
            clang_Cursor_isNull(clang_getCursorDefinition(called)) && !c_is_system(called)) {
            char *name = c_name(called);
            found &= text_starts_with(name, "__") || add_definer(called, sources);
            free(name);
        }
    }
    c_forest_clear(&forest);
    return found;
}
