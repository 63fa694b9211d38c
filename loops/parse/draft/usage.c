#include "loops/parse/draft/usage.h"

#include "loops/parse/draft/sizes.h"

enum {
    DEEPEST_CALL = 6,
    USUAL_INDEX_LIMIT = 256,
};

static void walk(struct kernel_usage *usage, const struct c_node *node);

static void walk_children(struct kernel_usage *usage, const struct c_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        walk(usage, node->children[i]);
    }
}

static bool is_step(const struct loop_scope *scope, const char *name)
{
    for (size_t i = 0; i + 1 < scope->count; i++) {
        if (size_uses(&scope->counters[i].step, name)) {
            return true;
        }
    }
    return false;
}

// False for a loop within a tile, or of a fixed length.
static bool note_loop_ends(struct kernel_usage *usage)
{
    const struct loop_scope *scope = &usage->scope;
    const struct loop_counter *counter = &scope->counters[scope->count - 1];
    const struct loop_counter *outer = scope_counter_in(scope, &counter->low);
    bool is_long = false;
    for (size_t i = 0; i < counter->high.count; i++) {
        const struct ir_term *term = &counter->high.terms[i];
        for (size_t f = 0; f < term->degree; f++) {
            const char *name = term->factors[f]->name;
            if (!size_uses(&counter->step, name) && !is_step(scope, name)) {
                strings_add_unique(term->coefficient > 0 ? &usage->loop_ends : &usage->windows,
                                   name);
                is_long = true;
            }
        }
    }
    return is_long && !(outer && size_on(&outer->step, NULL) > 1);
}

static void walk_loop(struct kernel_usage *usage, const struct c_node *loop)
{
    bool counts = scope_enter(&usage->scope, loop);
    bool is_long = !counts || note_loop_ends(usage);
    size_t uncertain = !counts || flow_jump(usage->reader.forest, loop);
    usage->has_countable_loop |=
        !uncertain && loop->kind == CXCursor_ForStmt && !usage->reader.frame;
    usage->depth += is_long;
    usage->conditions += uncertain;
    usage->loop_depth = usage->depth > usage->loop_depth ? usage->depth : usage->loop_depth;
    walk_children(usage, loop);
    usage->conditions -= uncertain;
    usage->depth -= is_long;
    if (counts) {
        scope_leave(&usage->scope);
    }
}

// Walks `branch` with each upper bound that `condition` puts on a counter.
static void walk_guarded(struct kernel_usage *usage, const struct c_node *condition,
                         const struct c_node *branch)
{
    struct loop_scope *scope = &usage->scope;
    bool *is_set = xcalloc(scope->count + 1, sizeof *is_set);
    scope->is_in_guard = true;
    C_EACH_UNDER(node, usage->reader.forest, condition) {
        if (c_is_operator(node, 2, "||") || c_is_operator(node, 1, "!")) {
            break;
        }
        struct ir_polynomial slack = {0};
        struct loop_counter *counter = node->op[0] != '!' && scope_slack(scope, node, &slack)
                                           ? scope_counter_in(scope, &slack)
                                           : NULL;
        struct ir_polynomial slope = size_extract(&slack, counter ? counter->variable : NULL);
        if (counter && !counter->has_guard && size_on(&slope, NULL) == -1) {
            counter->guard = size_copy(&slack);
            counter->has_guard = is_set[counter - scope->counters] = true;
        }
        ir_polynomial_clear(&slope);
        ir_polynomial_clear(&slack);
    }
    scope->is_in_guard = false;
    walk(usage, branch);
    for (size_t i = 0; i < scope->count; i++) {
        if (is_set[i]) {
            scope->counters[i].has_guard = false;
            ir_polynomial_clear(&scope->counters[i].guard);
        }
    }
    free(is_set);
}

static bool is_walkable(const struct kernel_usage *usage, const struct c_node *call,
                        const struct c_node *callee)
{
    size_t depth = 0;
    for (const struct c_frame *frame = usage->reader.frame; frame; frame = frame->caller) {
        depth += frame->callee == callee ? DEEPEST_CALL : 1;
    }
    bool is = callee && callee != usage->reader.root && depth < DEEPEST_CALL &&
              !c_is_system(callee->cursor) &&
              clang_Cursor_getNumArguments(callee->cursor) == (int)call->count - 1;
    for (size_t i = 0; is && i < callee->count; i++) {
        const struct c_node *parameter = callee->children[i];
        is = parameter->kind != CXCursor_ParmDecl || !c_is_address(parameter) ||
             !flow_is_written(parameter->symbol, 0, SIZE_MAX);
    }
    return is;
}

// True if the accesses through this address are seen where they happen.
static bool is_followed(struct kernel_usage *usage, const struct c_node *node)
{
    const struct c_node *user = node->parent;
    if (user->kind == CXCursor_CallExpr) {
        return node->place == 0 ||
               is_walkable(usage, user, c_forest_callee(usage->reader.forest, user));
    }
    if (user->kind == CXCursor_VarDecl || c_is_operator(user, 2, "=")) {
        return reader_is_substituted(&usage->reader, user);
    }
    return (c_is_address(user) && !c_is_written_cast(user)) ||
           user->kind == CXCursor_ArraySubscriptExpr || user->kind == CXCursor_UnaryExpr ||
           c_is_operator(user, 1, "*");
}

static void walk(struct kernel_usage *usage, const struct c_node *node)
{
    if (flow_is_loop(node)) {
        walk_loop(usage, node);
        return;
    }
    if ((node->kind == CXCursor_IfStmt || node->kind == CXCursor_ConditionalOperator) &&
        node->count > 1) {
        walk(usage, node->children[0]);
        usage->conditions++;
        walk_guarded(usage, node->children[0], node->children[1]);
        if (node->count > 2) {
            walk(usage, node->children[2]);
        }
        usage->conditions--;
        return;
    }
    bool is_element = node->kind == CXCursor_ArraySubscriptExpr || c_is_operator(node, 1, "*");
    if (clang_isExpression(node->kind) &&
        (c_is_address(node) ? !is_followed(usage, node)
                            : is_element && !c_is_operator(node->parent, 1, "&"))) {
        kernel_usage_note(usage, node);
    }
    walk_children(usage, node);
    usage->conditions += node->kind == CXCursor_ContinueStmt || node->kind == CXCursor_ReturnStmt;
    const struct c_node *callee =
        node->kind == CXCursor_CallExpr ? c_forest_callee(usage->reader.forest, node) : NULL;
    if (callee && is_walkable(usage, node, callee)) {
        struct c_frame frame = {node, callee, usage->reader.frame, true};
        usage->reader.frame = &frame;
        walk(usage, c_last_child(callee));
        usage->reader.frame = frame.caller;
    }
}

const struct ir_variable *kernel_usage_spare_size(const struct kernel_usage *usage)
{
    const struct ir_variable *found = NULL;
    for (size_t i = 0; i < usage->reader.function->variable_count; i++) {
        const struct ir_variable *variable = usage->reader.function->variables[i];
        bool is_end = strings_contain(&usage->loop_ends, variable->name);
        if (i < usage->count && !variable->rank && ir_is_integer(variable->type) && !is_end) {
            return variable;
        }
        if (!found && is_end && (i < usage->count || usage->reader.symbols[i]->is_given)) {
            found = variable;
        }
    }
    return found;
}

static void note_declared(struct buffer_usage *buffer, const struct ir_variable *variable)
{
    struct ir_polynomial size = size_constant(1);
    bool is_known = variable->rank > 0;
    for (size_t d = 0; is_known && d < variable->rank; d++) {
        struct ir_polynomial extent = {0};
        is_known = variable->extents[d] && ir_polynomial_of(variable->extents[d], &extent) &&
                   size_multiply(&size, &extent);
        ir_polynomial_clear(&extent);
    }
    if (is_known) {
        *ARRAY_PUSH(buffer->reaches, buffer->reach_count) = size_copy(&size);
        buffer->is_declared = true;
    }
    ir_polynomial_clear(&size);
}

static void forget_accesses(struct kernel_usage *usage)
{
    for (size_t i = 0; i < usage->count; i++) {
        struct buffer_usage *buffer = &usage->buffers[i];
        while (buffer->reach_count) {
            ir_polynomial_clear(&buffer->reaches[--buffer->reach_count]);
        }
        free(buffer->reaches);
        ir_polynomial_clear(&buffer->written_index);
        *buffer = (struct buffer_usage){0};
    }
    while (usage->excess_count) {
        ir_polynomial_clear(&usage->excesses[--usage->excess_count]);
    }
    usage->conditions = 0;
}

// The first walk finds the loops' ends, from which the limit of indices and the grid are chosen.
void kernel_usage_read(struct kernel_usage *out, struct c_forest *forest, const struct c_node *root)
{
    *out = (struct kernel_usage){.count = clang_Cursor_getNumArguments(root->cursor)};
    reader_open(&out->reader, forest, root, true);
    out->buffers = xcalloc(out->count + 1, sizeof *out->buffers);
    out->scope = (struct loop_scope){.reader = &out->reader,
                                     .holds_indices = xcalloc(out->count + 1, sizeof(bool)),
                                     .parameter_count = out->count};
    walk(out, c_last_child(root));
    forget_accesses(out);
    kernel_usage_enter_grid(out, forest);
    const struct ir_variable *limit = kernel_usage_spare_size(out);
    out->scope.index_limit = limit ? size_variable(limit) : size_constant(USUAL_INDEX_LIMIT);
    for (size_t i = 0; i < out->count; i++) {
        note_declared(&out->buffers[i], out->reader.function->variables[i]);
    }
    walk(out, c_last_child(root));
}

void kernel_usage_clear(struct kernel_usage *usage)
{
    forget_accesses(usage);
    while (usage->scope.count) {
        scope_leave(&usage->scope);
    }
    for (size_t d = 0; d < GRID_DIMENSIONS; d++) {
        ir_polynomial_clear(&usage->grid[d]);
    }
    ir_polynomial_clear(&usage->scope.index_limit);
    free(usage->scope.counters);
    free(usage->scope.holds_indices);
    free(usage->buffers);
    free(usage->excesses);
    strings_clear(&usage->loop_ends);
    strings_clear(&usage->windows);
    ir_function_free(usage->reader.function);
    reader_close(&usage->reader);
}
