// Makes a model of a function's statements.
#include <isl/space.h>

#include "loops/model/domains.h"
#include "loops/model/subscripts.h"

static const struct ir_type int_type = {IR_SIGNED, sizeof(int)};

struct extractor {
    struct model *model;
    struct subscripted *subscripted;
    size_t subscripted_count;
    bool *is_declared;
    isl_set *large_enough; // The parameters for which the loops that have no condition run.
    struct obstacle *obstacle;
};

// Where a statement stands, and the condition on data that it is under.
struct position {
    struct place place;
    const struct ir_expr *guard;
    bool is_under_if;
};

static bool extract_block(struct extractor *extractor, const struct position *at,
                          const struct ir_block *block);

#define refuse(extractor, ...) ((extractor)->obstacle->reason = xformat(__VA_ARGS__), false)

static struct array *array_of(struct extractor *extractor, const struct place *place,
                              const struct ir_variable *variable)
{
    struct model *model = extractor->model;
    for (size_t i = 0; i < model->array_count; i++) {
        if (model->arrays[i]->variable == variable) {
            return model->arrays[i];
        }
    }
    struct array *array = xcalloc(1, sizeof *array);
    *array = (struct array){.variable = variable,
                            .name = variable->name,
                            .type = variable->type,
                            .is_written = place->is_written[variable->index],
                            .is_declared_here = extractor->is_declared[variable->index]};
    return *ARRAY_PUSH(model->arrays, model->array_count) = array;
}

static bool add_reference(struct extractor *extractor, struct place *place,
                          struct statement *statement, const struct ir_expr *expr,
                          bool is_conditional)
{
    struct terms *subscripts = xcalloc(expr->operand_count + 1, sizeof *subscripts);
    *ARRAY_PUSH(extractor->subscripted, extractor->subscripted_count) =
        (struct subscripted){statement, statement->reference_count, subscripts};
    *ARRAY_PUSH(statement->references, statement->reference_count) = (struct reference){
        .array = array_of(extractor, place, expr->variable),
        .expr = expr,
        .is_conditional = is_conditional,
    };
    for (size_t i = 0; i < expr->operand_count; i++) {
        if (!affine_read_subscript(place, expr->operands[i], &subscripts[i])) {
            return refuse(extractor, "a subscript of '%s' is not affine in the loops' variables",
                          expr->variable->name);
        }
    }
    return true;
}

static bool add_reads(struct extractor *extractor, struct place *place, struct statement *statement,
                      const struct ir_expr *expr, bool is_conditional)
{
    if (expr->op == IR_ACCESS) {
        return statement_loop(statement, expr) ||
               add_reference(extractor, place, statement, expr, is_conditional);
    }
    bool branches = expr_branches(expr);
    bool ok = true;
    for (size_t i = 0; ok && i < expr->operand_count; i++) {
        ok = add_reads(extractor, place, statement, expr->operands[i],
                       is_conditional || (branches && i > 0));
    }
    return ok;
}

static bool add_statement(struct extractor *extractor, const struct position *at,
                          const struct ir_expr *target, const struct ir_expr *value)
{
    struct model *model = extractor->model;
    struct place place = at->place;
    if (set_is_empty(place.domain)) {
        return true;
    }
    if (model->statement_count == MAX_STATEMENTS) {
        return refuse(extractor, "it has more than %d statements", MAX_STATEMENTS);
    }
    struct statement *statement = xcalloc(1, sizeof *statement);
    *statement = (struct statement){.line = extractor->obstacle->line,
                                    .depth = place.depth,
                                    .domain = isl_set_coalesce(isl_set_copy(place.domain)),
                                    .guard = at->guard,
                                    .value = value};
    memcpy(statement->loops, place.loops, sizeof place.loops);
    model->statements[model->statement_count++] = statement;
    place_forget_wraps(&place);
    if (!add_reference(extractor, &place, statement, target, at->guard) ||
        (at->guard && !add_reads(extractor, &place, statement, at->guard, false)) ||
        !add_reads(extractor, &place, statement, value, at->guard)) {
        return false;
    }
    model_exclude(model, set_and(place.domain, place.wraps));
    if (!at->is_under_if) {
        extractor->large_enough = domain_require_points(extractor->large_enough, place.domain);
    }
    return true;
}

// The first selection in `expr` whose condition is on the loops' variables and protects an access.
static const struct ir_expr *find_boundary_test(const struct place *place,
                                                const struct ir_expr *expr)
{
    if (expr->op == IR_CONDITIONAL &&
        (expr_reads_array(expr->operands[1]) || expr_reads_array(expr->operands[2]))) {
        struct place taken = *place;
        struct place skipped = *place;
        if (expr_reads_any(expr->operands[0], place->is_written) &&
            place_branch(&taken, &skipped, expr->operands[0])) {
            return expr;
        }
    }
    const struct ir_expr *found = NULL;
    for (size_t i = 0; !found && expr->op != IR_ACCESS && i < expr->operand_count; i++) {
        found = find_boundary_test(place, expr->operands[i]);
    }
    return found;
}

// `y[i] = i > 0 ? x[i - 1] : 0` is a statement for each side, so that the interior has no test.
static bool add_assignment(struct extractor *extractor, const struct position *at,
                           const struct ir_expr *target, const struct ir_expr *value)
{
    const struct ir_expr *test = find_boundary_test(&at->place, value);
    if (!test) {
        return add_statement(extractor, at, target, value);
    }
    struct position taken = *at;
    taken.is_under_if = true;
    struct position skipped = taken;
    place_branch(&taken.place, &skipped.place, test->operands[0]);
    return (set_is_empty(taken.place.domain) ||
            add_assignment(extractor, &taken, target,
                           expr_replace(value, test, test->operands[1]))) &&
           (set_is_empty(skipped.place.domain) ||
            add_assignment(extractor, &skipped, target,
                           expr_replace(value, test, test->operands[2])));
}

static bool extract_declaration(struct extractor *extractor, const struct position *at,
                                const struct ir_statement *item)
{
    const struct ir_variable *variable = item->variable;
    if (variable->is_pointer || variable->storage != IR_LOCAL || (variable->rank && item->value)) {
        return refuse(extractor, "it declares '%s', which is no plain local variable",
                      variable->name);
    }
    extractor->is_declared[variable->index] = true;
    struct ir_expr *target = expr_new(IR_ACCESS, variable->type, NULL, NULL, NULL, NULL);
    target->variable = variable;
    return !item->value || add_assignment(extractor, at, target, item->value);
}

static bool extract_loop(struct extractor *extractor, const struct position *at,
                         const struct ir_statement *item)
{
    struct position inside = *at;
    if (at->place.depth == MAX_DEPTH) {
        return refuse(extractor, "its loops are nested more than %d deep", MAX_DEPTH);
    }
    if (!place_enter_loop(&inside.place, item)) {
        return refuse(extractor, "the bounds of '%s' are not affine in the outer loops' variables",
                      item->variable->name);
    }
    return extract_block(extractor, &inside, &item->body);
}

static bool extract_guarded(struct extractor *extractor, const struct position *at,
                            const struct ir_expr *test, const struct ir_block *block)
{
    struct position inside = *at;
    inside.guard = at->guard ? expr_new(IR_BINARY, int_type, "&&", at->guard, test, NULL) : test;
    return extract_block(extractor, &inside, block);
}

// Each statement under a condition on data evaluates it anew, so none but the last may change it.
static bool extract_data_if(struct extractor *extractor, const struct position *at,
                            const struct ir_statement *item)
{
    const struct ir_expr *selection = if_as_selection(item);
    if (selection) {
        return add_statement(extractor, at, block_only_assignment(&item->body)->target, selection);
    }
    bool *is_written = xcalloc(extractor->model->function->variable_count, sizeof *is_written);
    block_mark_written(&item->otherwise, is_written);
    if (item->otherwise.count || !block_only_assignment(&item->body)) {
        block_mark_written(&item->body, is_written);
    }
    if (expr_reads_any(item->condition, is_written)) {
        return refuse(extractor, "the statements under an 'if' change what its condition reads");
    }
    return extract_guarded(extractor, at, item->condition, &item->body) &&
           extract_guarded(extractor, at,
                           expr_new(IR_UNARY, int_type, "!", item->condition, NULL, NULL),
                           &item->otherwise);
}

static bool extract_if(struct extractor *extractor, const struct position *at,
                       const struct ir_statement *item)
{
    struct position taken = *at;
    taken.is_under_if = true;
    struct position skipped = taken;
    if (!place_branch(&taken.place, &skipped.place, item->condition)) {
        return extract_data_if(extractor, &taken, item);
    }
    return extract_block(extractor, &taken, &item->body) &&
           extract_block(extractor, &skipped, &item->otherwise);
}

static bool extract_item(struct extractor *extractor, const struct position *at,
                         const struct ir_statement *item)
{
    extractor->obstacle->line = item->line;
    switch (item->form) {
    case IR_ASSIGN:
        return add_assignment(extractor, at, item->target, item->value);
    case IR_DECLARE:
        return extract_declaration(extractor, at, item);
    case IR_FOR:
        return extract_loop(extractor, at, item);
    case IR_IF:
        return extract_if(extractor, at, item);
    case IR_BLOCK:
        return extract_block(extractor, at, &item->body);
    default:
        return refuse(extractor, "%s", item->reason);
    }
}

static bool extract_block(struct extractor *extractor, const struct position *at,
                          const struct ir_block *block)
{
    bool ok = true;
    for (size_t i = 0; ok && i < block->count; i++) {
        ok = extract_item(extractor, at, block->items[i]);
    }
    return ok;
}

// Starts the model afresh, but for its parameters.
static bool extract_region(struct model *model, const struct ir_block *region,
                           struct strides *strides, struct obstacle *obstacle)
{
    bool *is_written = xcalloc(model->function->variable_count + 1, sizeof *is_written);
    block_mark_written(region, is_written);
    model->array_count = 0;
    model->statement_count = 0;
    model->context = isl_set_universe(isl_space_params_alloc(model->isl, 0));
    struct extractor extractor = {
        .model = model,
        .is_declared = xcalloc(model->function->variable_count + 1, sizeof(bool)),
        .large_enough = model->context,
        .obstacle = obstacle,
    };
    const struct position top = {
        .place = {.model = model,
                  .is_written = is_written,
                  .strides = strides,
                  .domain = isl_set_universe(isl_space_set_alloc(model->isl, 0, 0))},
    };
    if (!extract_block(&extractor, &top, region)) {
        return false;
    }
    obstacle->line = region->items[0]->line;
    if (!subscripts_resolve(model, strides, extractor.subscripted, extractor.subscripted_count,
                            obstacle)) {
        return false;
    }
    model->context = isl_set_coalesce(set_and(model->context, extractor.large_enough));
    return !set_is_empty(model->context) ||
           refuse(&extractor, "an index wraps around, or runs past the end of its row");
}

struct model *model_extract(isl_ctx *isl, const struct ir_function *function,
                            struct ir_statement *const *items, size_t count,
                            struct obstacle *obstacle)
{
    struct model *model = xcalloc(1, sizeof *model);
    *model = (struct model){
        .isl = isl, .function = function, .begin = items[0]->begin, .end = items[count - 1]->end};
    const struct ir_block region = {(struct ir_statement **)items, count};
    struct strides strides = {0};
    bool ok = extract_region(model, &region, &strides, obstacle);
    if (strides.count) { // Now it is known which factor of `(n - 1) * m` is the stride.
        ok = extract_region(model, &region, &strides, obstacle);
    }
    if (!ok) {
        return NULL;
    }
    model_find_reductions(model);
    model_find_speculable(model);
    return model;
}
