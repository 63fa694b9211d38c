// Reads the constraints of a space, on its own shape and on any that share its winner.
#include "space/layout.h"

struct expr *space_read_test(const struct space *space, const struct json *source,
                             struct error *err)
{
    const char *text = "";
    if (!json_get_text(source, &text, err)) {
        return NULL;
    }
    struct expr *expr = expr_new(text, &space->scope, err);
    if (expr && expr_is_constant(expr) && value_is_mistake(expr->root->constant)) {
        expr_blame(expr, expr->root->constant, err);
        expr_free(expr);
        expr = NULL;
    }
    if (!expr) {
        json_locate(source, err);
    }
    return expr;
}

static bool add_constraint(struct space *space, const struct json *source, struct error *err)
{
    if (space->constraint_count == SPACE_MAX_CONSTRAINTS) {
        return json_error(source, err, "over the limit of %d constraints", SPACE_MAX_CONSTRAINTS);
    }
    struct expr *expr = space_read_test(space, source, err);
    if (expr) {
        *ARRAY_PUSH(space->rules, space->rule_count) = (struct rule){expr->root, expr, NULL};
        space->constraint_count++;
    }
    return expr && space_count_held(space, &expr->arena, source, err);
}

static bool read_constraints(struct space *space, const struct json *constraints, struct error *err)
{
    if (cJSON_IsString(constraints->item)) {
        return add_constraint(space, constraints, err);
    }
    if (!json_expect_array(constraints, err)) {
        return false;
    }
    JSON_EACH(source, constraints) {
        if (!add_constraint(space, &source, err)) {
            return false;
        }
    }
    return true;
}

// The scope starts with the variables of `shape`, which here take the values of `other`.
static void set_shape(struct space *space, const struct shape *shape, const struct shape *other)
{
    for (size_t i = 0; i < shape->count; i++) {
        const struct shape_variable *own = &shape->variables[i];
        const int64_t *value = shape_get(other, own->name);
        space->scope.variables[i] = space_constant(space, own->name, value ? *value : own->value);
    }
}

// Leaves out a constraint that says nothing new there.
static bool add_constraint_on(struct space *space, const struct json *source,
                              const struct shape *shape, const struct shape *other,
                              struct error *err)
{
    bool differs = false;
    for (size_t i = 0; i < other->count; i++) {
        const struct shape_variable *size = &other->variables[i];
        differs |= size->value != *shape_get(shape, size->name) &&
                   expr_mentions(cJSON_GetStringValue(source->item), size->name);
    }
    if (!differs) {
        return true;
    }
    set_shape(space, shape, other);
    bool ok = add_constraint(space, source, err);
    set_shape(space, shape, shape);
    return ok;
}

static bool read_constraints_on(struct space *space, const struct json *constraints,
                                const struct shape *shape, const struct shape *other,
                                struct error *err)
{
    if (cJSON_IsString(constraints->item)) {
        return add_constraint_on(space, constraints, shape, other, err);
    }
    bool ok = true;
    JSON_EACH(source, constraints) {
        ok = ok && add_constraint_on(space, &source, shape, other, err);
    }
    return ok;
}

bool space_read_constraints(struct space *space, const struct json *constraints,
                            const struct shape *shape, const struct shape *others,
                            size_t other_count, struct error *err)
{
    bool ok = read_constraints(space, constraints, err);
    for (size_t i = 0; ok && i < other_count; i++) {
        ok = read_constraints_on(space, constraints, shape, &others[i], err);
    }
    return ok;
}
