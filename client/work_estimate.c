#include "client/work_estimate.h"

#include <inttypes.h>

#include "loops/ir/ir.h"

enum {
    COST_OF_DIVISION = 8, // In additions. A call costs the same.
    LONGEST_VALUE = 1000, // Bounds that build on each other double in length with each loop.
};

// Expressions, each null where it is unknown.
struct variable_estimate {
    char *value;
    char *trips;             // Of the loop that counts with it.
    struct strings elements; // Of an array: how many each access reaches.
};

struct estimate {
    struct variable_estimate *variables;
    struct strings operations; // Of each assignment.
};

static char *value_of(const struct estimate *estimate, const struct ir_expr *expr)
{
    if (expr->op == IR_CONSTANT && expr->type.kind != IR_REAL) {
        return xformat("%" PRId64, expr->integer);
    }
    if (expr->op == IR_ACCESS) {
        return xstrdup(estimate->variables[expr->variable->index].value);
    }
    if (expr->op == IR_CONVERT || expr->op == IR_CONDITIONAL) {
        return value_of(estimate, expr->operands[expr->operand_count - 1]);
    }
    if (expr->op != IR_BINARY || expr->text[1] || !strchr("+-*/", *expr->text)) {
        return NULL;
    }
    char *left = value_of(estimate, expr->operands[0]);
    char *right = value_of(estimate, expr->operands[1]);
    char *value = left && right && strlen(left) + strlen(right) < LONGEST_VALUE
                      ? xformat("(%s%s%s)", left, expr->text, right)
                      : NULL;
    free(left);
    free(right);
    return value;
}

static bool mentions(const struct ir_expr *expr, const struct ir_variable *variable)
{
    bool found = expr->op == IR_ACCESS && expr->variable == variable;
    for (size_t i = 0; !found && i < expr->operand_count; i++) {
        found = mentions(expr->operands[i], variable);
    }
    return found;
}

// What a loop's condition compares its variable with.
static char *limit_of(const struct estimate *estimate, const struct ir_expr *condition,
                      const struct ir_variable *variable)
{
    if (condition->op == IR_CONVERT ||
        (condition->op == IR_BINARY && strcmp(condition->text, "&&") == 0)) {
        return limit_of(estimate, condition->operands[0], variable);
    }
    return condition->op == IR_BINARY
               ? value_of(estimate, condition->operands[mentions(condition->operands[0], variable)])
               : NULL;
}

static void add_trips(const struct estimate *estimate, const struct ir_expr *expr,
                      struct strings *out)
{
    if (expr->op == IR_ACCESS && estimate->variables[expr->variable->index].trips) {
        strings_add_unique(out, estimate->variables[expr->variable->index].trips);
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        add_trips(estimate, expr->operands[i], out);
    }
}

static void note_access(struct estimate *estimate, const struct ir_expr *access)
{
    struct strings factors = {0};
    for (size_t i = 0; i < access->operand_count; i++) {
        struct strings trips = {0};
        add_trips(estimate, access->operands[i], &trips);
        strings_add_all(&factors, &trips);
        strings_clear(&trips);
    }
    strings_format(&factors, "%u", access->variable->type.bytes);
    char *bytes = strings_join(&factors, "*");
    strings_add_unique(&estimate->variables[access->variable->index].elements, bytes);
    free(bytes);
    strings_clear(&factors);
}

// Notes its accesses too. Subscripts cost nothing.
static unsigned cost_of(struct estimate *estimate, const struct ir_expr *expr)
{
    if (expr->op == IR_ACCESS) {
        note_access(estimate, expr);
        return 0;
    }
    bool is_slow = expr->op == IR_CALL || (expr->op == IR_BINARY && strchr("/%", *expr->text));
    unsigned cost = is_slow ? COST_OF_DIVISION : expr->op != IR_CONSTANT && expr->op != IR_CONVERT;
    for (size_t i = 0; i < expr->operand_count; i++) {
        cost += cost_of(estimate, expr->operands[i]);
    }
    return cost;
}

static void walk(struct estimate *estimate, const struct ir_block *block, const char *runs);

static void walk_loop(struct estimate *estimate, const struct ir_statement *loop, const char *runs)
{
    struct variable_estimate *counter = &estimate->variables[loop->variable->index];
    char *first = value_of(estimate, loop->value);
    char *limit = limit_of(estimate, loop->condition, loop->variable);
    xstrset(&counter->value, NULL);
    if (first && limit) {
        counter->value = xformat("((%s+%s)/2)", first, limit);
        counter->trips = xformat("max(1.0,(%s-%s)/%" PRId64 ")", limit, first, loop->step);
    }
    char *inner = xformat("%s*%s", runs, counter->trips ? counter->trips : "1");
    walk(estimate, &loop->body, inner);
    xstrset(&counter->trips, NULL);
    free(inner);
    free(limit);
    free(first);
}

static void set_value(struct estimate *estimate, const struct ir_variable *variable,
                      const struct ir_expr *expr)
{
    char *value = expr && variable->rank == 0 ? value_of(estimate, expr) : NULL;
    free(estimate->variables[variable->index].value);
    estimate->variables[variable->index].value = value;
}

// `runs` is how often the block does.
static void walk(struct estimate *estimate, const struct ir_block *block, const char *runs)
{
    for (size_t i = 0; i < block->count; i++) {
        const struct ir_statement *statement = block->items[i];
        if (statement->form == IR_FOR) {
            walk_loop(estimate, statement, runs);
            continue;
        }
        if (statement->form == IR_ASSIGN) {
            strings_format(&estimate->operations, "%s*%u", runs,
                           1 + cost_of(estimate, statement->target) +
                               cost_of(estimate, statement->value));
            set_value(estimate, statement->target->variable, statement->value);
        } else if (statement->form == IR_DECLARE) {
            set_value(estimate, statement->variable, statement->value);
        }
        walk(estimate, &statement->body, runs);
        walk(estimate, &statement->otherwise, runs);
    }
}

// Clears `terms`.
static void add_sum(cJSON *analysis, const char *key, struct strings *terms)
{
    char *list = strings_join(terms, ",");
    char *sum = xformat("sum([%s])", list);
    cJSON_AddStringToObject(analysis, key, sum);
    free(sum);
    free(list);
    strings_clear(terms);
}

void work_estimate_add(const struct spec *spec, const cJSON *function, cJSON *analysis)
{
    struct ir_function *ir = ir_function_from_json(function, &(struct error){0});
    if (!ir) {
        return;
    }
    struct estimate estimate = {.variables =
                                    xcalloc(ir->variable_count, sizeof *estimate.variables)};
    for (size_t i = 0; i < spec_parameter_count(spec) && i < ir->variable_count; i++) {
        const struct spec_arg *arg = &spec->args[i];
        if (arg->role == ARG_SCALAR && !arg->uses_knobs) {
            estimate.variables[i].value = xformat("(%s)", arg->amount);
        }
    }
    walk(&estimate, &ir->body, "1.0");
    struct strings arrays = {0};
    for (size_t i = 0; i < ir->variable_count; i++) {
        struct variable_estimate *variable = &estimate.variables[i];
        char *accesses = strings_join(&variable->elements, ",");
        if (ir->variables[i]->rank > 0 && *accesses) {
            strings_format(&arrays, "max([%s])", accesses);
        }
        free(accesses);
        strings_clear(&variable->elements);
        free(variable->value);
    }
    add_sum(analysis, "operations", &estimate.operations);
    add_sum(analysis, "footprint", &arrays);
    free(estimate.variables);
    ir_function_free(ir);
}
