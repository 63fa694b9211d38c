#include <limits.h>

#include "base/json.h"
#include "loops/ir/ir.h"
#include "loops/ir/names.h"

// The first fault is kept, and reading goes on with harmless values.
struct reading {
    struct ir_function *function;
    size_t source_length;
    const char *faulty_key;
};

static void require(struct reading *reading, bool holds, const char *key)
{
    if (!holds && !reading->faulty_key) {
        reading->faulty_key = key;
    }
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static char *read_text(const cJSON *object, const char *key)
{
    return xstrdup(cJSON_GetStringValue(member(object, key)));
}

static size_t read_below(struct reading *reading, const cJSON *item, size_t limit)
{
    bool fits = cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble < (double)limit;
    require(reading, fits, item && item->string ? item->string : "number");
    return fits ? (size_t)item->valuedouble : 0;
}

static int read_name(struct reading *reading, const cJSON *object, const char *key,
                     const char *const *names)
{
    const char *name = cJSON_GetStringValue(member(object, key));
    for (int i = 0; name && names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    require(reading, false, key);
    return 0;
}

static struct ir_type read_type(struct reading *reading, const cJSON *object)
{
    return (struct ir_type){read_name(reading, object, "kind", ir_kind_names),
                            read_below(reading, member(object, "bytes"), UINT_MAX)};
}

static const struct ir_variable *read_variable(struct reading *reading, const cJSON *object)
{
    const cJSON *item = member(object, "variable");
    if (!item) {
        return NULL;
    }
    size_t index = read_below(reading, item, reading->function->variable_count);
    return reading->faulty_key ? NULL : reading->function->variables[index];
}

static bool is_whole_expr(const struct ir_expr *expr)
{
    size_t count = expr->operand_count;
    switch (expr->op) {
    case IR_ACCESS:
        return expr->variable && count == expr->variable->rank;
    case IR_CONDITIONAL:
        return count == 3;
    case IR_CONVERT:
        return count == 1;
    case IR_CALL:
        return expr->text && count >= 1 && count <= 3;
    default:
        return expr->text && count == (expr->op == IR_BINARY ? 2U : expr->op == IR_UNARY);
    }
}

static bool is_whole_statement(const struct ir_statement *statement)
{
    switch (statement->form) {
    case IR_ASSIGN:
        return statement->target && statement->target->op == IR_ACCESS && statement->value;
    case IR_DECLARE:
        return statement->variable;
    case IR_FOR:
        return statement->variable && statement->value && statement->condition && statement->step;
    case IR_IF:
        return statement->condition;
    default:
        return statement->form == IR_BLOCK || statement->reason;
    }
}

static struct ir_expr *read_expr(struct reading *reading, const cJSON *object)
{
    if (!cJSON_IsObject(object)) {
        return NULL;
    }
    struct ir_expr *expr = xcalloc(1, sizeof *expr);
    const char *integer = cJSON_GetStringValue(member(object, "integer"));
    expr->op = read_name(reading, object, "op", ir_operator_names);
    expr->type = read_type(reading, object);
    expr->text = read_text(object, "text");
    expr->integer = integer ? strtoll(integer, NULL, 10) : 0;
    expr->variable = read_variable(reading, object);
    const cJSON *operands = member(object, "operands");
    const cJSON *operand;
    cJSON_ArrayForEach(operand, operands) {
        require(reading, cJSON_IsObject(operand), "operands");
        *ARRAY_PUSH(expr->operands, expr->operand_count) = read_expr(reading, operand);
    }
    require(reading, is_whole_expr(expr), "op");
    return expr;
}

static void read_block(struct reading *reading, const cJSON *array, struct ir_block *block)
{
    const cJSON *object;
    cJSON_ArrayForEach(object, array) {
        struct ir_statement *statement =
            ir_block_add(block, read_name(reading, object, "form", ir_form_names));
        const cJSON *step = member(object, "step");
        statement->line = read_below(reading, member(object, "line"), UINT_MAX);
        statement->end = read_below(reading, member(object, "end"), reading->source_length + 1);
        statement->begin = read_below(reading, member(object, "begin"), statement->end + 1);
        statement->variable = read_variable(reading, object);
        statement->target = read_expr(reading, member(object, "target"));
        statement->value = read_expr(reading, member(object, "value"));
        statement->condition = read_expr(reading, member(object, "condition"));
        statement->step = step ? step->valueint : 0;
        statement->reason = read_text(object, "reason");
        require(reading, is_whole_statement(statement), "form");
        const cJSON *mentions = member(object, "mentions");
        const cJSON *mention;
        cJSON_ArrayForEach(mention, mentions) {
            *ARRAY_PUSH(statement->mentions, statement->mention_count) =
                read_below(reading, mention, reading->function->variable_count);
        }
        read_block(reading, member(object, "body"), &statement->body);
        read_block(reading, member(object, "otherwise"), &statement->otherwise);
    }
}

static void read_variables(struct reading *reading, const cJSON *array)
{
    struct ir_function *function = reading->function;
    const cJSON *object;
    cJSON_ArrayForEach(object, array) {
        struct ir_variable *variable = xcalloc(1, sizeof *variable);
        variable->index = function->variable_count;
        *ARRAY_PUSH(function->variables, function->variable_count) = variable;
        variable->name = read_text(object, "name");
        variable->storage = read_name(reading, object, "storage", ir_storage_names);
        variable->type = read_type(reading, object);
        variable->is_pointer = cJSON_IsTrue(member(object, "pointer"));
        variable->is_restrict = cJSON_IsTrue(member(object, "restrict"));
        variable->rank = cJSON_GetArraySize(member(object, "extents"));
        variable->extents = xcalloc(variable->rank + 1, sizeof *variable->extents);
        require(reading, variable->name, "name");
    }
    size_t index = 0; // An extent may name a later variable.
    cJSON_ArrayForEach(object, array) {
        struct ir_variable *variable = function->variables[index++];
        const cJSON *extents = member(object, "extents");
        const cJSON *extent;
        size_t dimension = 0;
        cJSON_ArrayForEach(extent, extents) {
            variable->extents[dimension++] = read_expr(reading, extent);
        }
    }
}

struct ir_function *ir_function_from_json(const cJSON *json, struct error *err)
{
    struct ir_function *function = xcalloc(1, sizeof *function);
    struct reading reading = {.function = function};
    function->name = read_text(json, "name");
    function->source = read_text(json, "source");
    require(&reading, function->name && function->source, "source");
    reading.source_length = function->source ? strlen(function->source) : 0;
    function->begin = read_below(&reading, member(json, "begin"), reading.source_length + 1);
    read_variables(&reading, member(json, "variables"));
    read_block(&reading, member(json, "body"), &function->body);

    struct json root = json_root(json);
    struct json assumptions = json_member(&root, "assumptions");
    struct json reserved = json_member(&root, "reserved");
    bool ok = !reading.faulty_key ||
              error_input(err, "the function's JSON has a bad '%s'", reading.faulty_key);
    if (!ok || !json_get_strings(&assumptions, &function->assumptions, err) ||
        !json_get_strings(&reserved, &function->reserved, err)) {
        ir_function_free(function);
        return NULL;
    }
    return function;
}
