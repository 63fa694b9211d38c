// The calls by which a program prepares its kernel's inputs.
#include "loops/parse/draft/caller.h"
#include "loops/parse/draft/sizes.h"

struct preparation {
    const struct c_forest *forest;
    const struct c_node *kernel_call;
    struct kernel_usage *kernel;
};

// The variable in `x`, `*x`, `&x` or a cast of those.
static const struct c_symbol *symbol_in(const struct c_node *node)
{
    node = c_bare(node);
    while (!node->symbol && (c_is_written_cast(node) || c_is_operator(node, 1, "*") ||
                             c_is_operator(node, 1, "&"))) {
        node = c_bare(c_last_child(node));
    }
    return node->symbol;
}

// The kernel's parameter that gets the same variable, or null.
static const struct ir_variable *passed_as(const struct preparation *preparation,
                                           const struct c_node *node)
{
    for (size_t i = 0; symbol_in(node) && i < preparation->kernel->count; i++) {
        if (symbol_in(preparation->kernel_call->children[i + 1]) == symbol_in(node)) {
            return preparation->kernel->reader.function->variables[i];
        }
    }
    return NULL;
}

// An integer in terms of the kernel's parameters.
static bool translate(const struct preparation *preparation, const struct c_node *node,
                      struct ir_polynomial *out)
{
    node = c_bare(node);
    if (c_is_written_cast(node)) {
        return translate(preparation, c_last_child(node), out);
    }
    const struct ir_variable *parameter = node->symbol ? passed_as(preparation, node) : NULL;
    if (parameter || (node->symbol && node->symbol->is_given)) {
        *out = size_variable(
            parameter ? parameter : reader_variable(&preparation->kernel->reader, node->symbol));
        return true;
    }
    double value;
    if (node->kind != CXCursor_BinaryOperator || !node->op[0] || !strchr("+-*", node->op[0])) {
        return caller_value(preparation->forest, node, &value) &&
               size_add_constant(out, (int64_t)value);
    }
    struct ir_polynomial right = {0};
    bool ok = translate(preparation, node->children[0], out) &&
              translate(preparation, node->children[1], &right) &&
              (node->op[0] == '*' ? size_multiply(out, &right)
                                  : ir_polynomial_add(out, &right, node->op[0] == '+' ? 1 : -1));
    ir_polynomial_clear(&right);
    return ok;
}

static char *argument_text(const struct preparation *preparation, const struct c_node *node)
{
    const struct ir_variable *parameter = passed_as(preparation, node);
    if (parameter) {
        return xformat("%s%s", c_is_address(node) && !parameter->rank ? "&" : "", parameter->name);
    }
    double value;
    struct ir_polynomial integer = {0};
    char *text = NULL;
    if (ir_is_integer(compose_type(c_type(node))) && translate(preparation, node, &integer)) {
        text = size_text(&integer);
    } else if (!c_is_address(node) && caller_value(preparation->forest, node, &value)) {
        text = xstrdup(number_text(value).text);
    }
    ir_polynomial_clear(&integer);
    return text;
}

// From the terms of the callee's parameters to those of the kernel's.
static bool translate_reach(const struct preparation *preparation, const struct c_node *call,
                            const struct kernel_usage *callee, const struct ir_polynomial *reach,
                            struct ir_polynomial *out)
{
    bool ok = true;
    for (size_t i = 0; ok && i < reach->count; i++) {
        struct ir_polynomial term = size_constant(reach->terms[i].coefficient);
        for (size_t f = 0; ok && f < reach->terms[i].degree; f++) {
            size_t index = reach->terms[i].factors[f]->index;
            struct ir_polynomial factor = {0};
            if (index < callee->count) {
                ok = translate(preparation, call->children[index + 1], &factor);
            } else {
                factor = size_variable(
                    reader_variable(&preparation->kernel->reader, callee->reader.symbols[index]));
            }
            ok = ok && size_multiply(&term, &factor);
            ir_polynomial_clear(&factor);
        }
        ok = ok && ir_polynomial_add(out, &term, 1);
        ir_polynomial_clear(&term);
    }
    return ok;
}

// It writes buffers, as far as can be told, and reads none that it does not write, as a reference
// would. With `makes_room`, the kernel's buffers grow to hold that.
static bool fills_buffers(const struct preparation *preparation, const struct c_node *call,
                          const struct kernel_usage *callee, bool makes_room)
{
    bool fills = false;
    for (size_t i = 0; i < callee->count; i++) {
        const struct buffer_usage *own = &callee->buffers[i];
        const struct ir_variable *parameter = passed_as(preparation, call->children[i + 1]);
        if (!parameter || !parameter->rank || (!own->is_read && !own->is_written)) {
            continue;
        }
        struct buffer_usage *buffer = &preparation->kernel->buffers[parameter->index];
        bool ok = own->is_written && (buffer->is_declared ||
                                      (own->reach_count && !own->is_guess && buffer->reach_count));
        for (size_t r = 0; ok && !buffer->is_declared && r < own->reach_count; r++) {
            struct ir_polynomial reach = {0};
            ok = translate_reach(preparation, call, callee, &own->reaches[r], &reach);
            if (ok && makes_room) {
                buffer_usage_add(buffer, size_copy(&reach));
            }
            ir_polynomial_clear(&reach);
        }
        if (!ok) {
            return false;
        }
        fills = true;
    }
    return fills;
}

// Its files, and the variables that the program has set, would be missing.
static bool needs_program(const struct c_forest *forest, const struct c_node *function)
{
    static const char *const readers[] = {"fopen",  "open",  "read",   "fread",   "scanf",
                                          "fscanf", "fgets", "getenv", "getchar", "time"};
    struct c_forest own = {.unit = forest->unit};
    bool needs = false;
    c_forest_add(&own, function->cursor);
    for (size_t i = 0; i < own.node_count; i++) {
        const struct c_node *node = own.nodes[i];
        needs |= node->symbol && !node->symbol->declaration && !c_is_system(node->symbol->cursor) &&
                 clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(node->symbol->cursor));
        for (size_t r = 0; node->kind == CXCursor_CallExpr && r < COUNT_OF(readers); r++) {
            needs |= c_is_named(node->cursor, readers[r]);
        }
    }
    c_forest_clear(&own);
    return needs;
}

static char *call_text(const struct preparation *preparation, const struct c_node *call)
{
    struct strings arguments = {0};
    for (size_t i = 1; i < call->count && arguments.count + 1 == i; i++) {
        char *argument = argument_text(preparation, call->children[i]);
        if (argument) {
            strings_add_owned(&arguments, argument);
        }
    }
    char *name = c_name(call->cursor);
    char *list = strings_join(&arguments, ", ");
    char *text = arguments.count + 1 == call->count ? xformat("%s(%s)", name, list) : NULL;
    free(list);
    free(name);
    strings_clear(&arguments);
    return text;
}

void caller_setup(struct c_forest *forest, const struct c_node *call, struct kernel_usage *usage,
                  struct strings *calls, struct strings *sources)
{
    const struct preparation preparation = {forest, call, usage};
    const struct c_node *caller = call;
    while (caller->parent) {
        caller = caller->parent;
    }
    for (size_t i = caller->number; i < call->number; i++) {
        const struct c_node *node = forest->nodes[i];
        const struct c_node *callee =
            node->kind == CXCursor_CallExpr ? c_forest_callee(forest, node) : NULL;
        if (!callee || node->parent->kind != CXCursor_CompoundStmt ||
            !c_contains(node->parent, call) ||
            clang_Cursor_getNumArguments(callee->cursor) != (int)node->count - 1) {
            continue;
        }
        struct kernel_usage own;
        struct strings needed = {0};
        kernel_usage_read(&own, forest, callee);
        char *text = call_text(&preparation, node);
        if (text && fills_buffers(&preparation, node, &own, false) &&
            !needs_program(forest, callee) &&
            caller_sources(forest->unit, callee->cursor, &needed)) {
            fills_buffers(&preparation, node, &own, true);
            strings_add(calls, text);
            for (size_t s = 0; s < needed.count; s++) {
                strings_add_unique(sources, needed.items[s]);
            }
        }
        free(text);
        strings_clear(&needed);
        kernel_usage_clear(&own);
    }
}
