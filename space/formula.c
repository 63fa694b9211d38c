#include "space/layout.h"

struct formula {
    struct expr *expr;
};

struct formula *formula_new(const struct space *space, const struct json *source, struct error *err)
{
    if (!json_require(source, err)) {
        return NULL;
    }
    const cJSON *item = source->item;
    struct expr *expr = NULL;
    if (cJSON_IsString(item) || cJSON_IsRaw(item)) {
        expr = expr_new(item->valuestring, &space->scope, err);
    } else if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        expr = expr_new(number_text(item->valuedouble).text, &space->scope, err);
    } else {
        error_set(err, ERROR_INPUT, "expected a number, or an expression in a string");
    }
    if (!expr) {
        json_locate(source, err);
        return NULL;
    }
    return xmemdup(&(struct formula){expr}, sizeof(struct formula));
}

void formula_free(struct formula *formula)
{
    if (formula) {
        expr_free(formula->expr);
        free(formula);
    }
}

bool formula_uses_knobs(const struct formula *formula)
{
    return !expr_is_constant(formula->expr);
}

static bool evaluate(const struct formula *formula, const uint32_t *config, struct value *out,
                     struct error *err)
{
    struct arena arena = {0};
    *out = expr_evaluate(formula->expr, config, &arena);
    arena_clear(&arena);
    if (out->kind == VALUE_FAULT) {
        return expr_blame(formula->expr, *out, err);
    }
    return value_is_number(*out) || error_input(err, "'%.200s' is no number", formula->expr->text);
}

bool formula_integer(const struct formula *formula, const uint32_t *config, int64_t *out,
                     struct error *err)
{
    struct value value;
    if (!evaluate(formula, config, &value, err)) {
        return false;
    }
    value = value.kind == VALUE_REAL ? value_simplest(value.real) : value;
    if (!value_is_whole(value)) {
        return error_input(err, "'%.200s' is %g, which is not a whole number of 64 bits",
                           formula->expr->text, value.real);
    }
    *out = value.integer;
    return true;
}

bool formula_real(const struct formula *formula, const uint32_t *config, double *out,
                  struct error *err)
{
    struct value value;
    if (!evaluate(formula, config, &value, err)) {
        return false;
    }
    *out = value_number(value);
    return true;
}

int64_t space_evaluate(const struct space *space, const char *expression, const uint32_t *config)
{
    struct error ignored;
    struct formula formula = {expression ? expr_new(expression, &space->scope, &ignored) : NULL};
    int64_t value = 0;
    bool known = formula.expr && formula_integer(&formula, config, &value, &ignored);
    expr_free(formula.expr);
    return known ? value : 0;
}

size_t space_constraint_count(const struct space *space)
{
    return space->constraint_count;
}

const char *space_constraint_text(const struct space *space, size_t constraint)
{
    return space->rules[constraint].expr->text;
}
