#include "loops/model/affine.h"

#include <inttypes.h>

// So that no product of two coefficients overflows.
static const int64_t largest_coefficient = INT32_MAX;

static bool read_terms(struct place *place, const struct ir_expr *expr, struct terms *out);

bool affine_parameter(struct model *model, const struct ir_variable *variable, const char *text,
                      struct linear *out)
{
    size_t i = 0;
    while (i < model->parameter_count && strcmp(model->parameters[i].text, text) != 0) {
        i++;
    }
    if (i == MAX_PARAMETERS) {
        return false;
    }
    if (i == model->parameter_count) {
        model->parameters[model->parameter_count++] = (struct parameter){variable, xstrdup(text)};
    }
    *out = linear_symbol(MAX_DEPTH + i);
    return true;
}

char *affine_text(const struct model *model, const struct linear *a)
{
    struct strings parts = {0};
    for (size_t i = 0; i < model->parameter_count; i++) {
        int64_t factor = a->of[MAX_DEPTH + i];
        const char *text = model->parameters[i].text;
        if (factor) {
            strings_add(&parts, factor == 1 ? text : xformat("(%" PRId64 "L * %s)", factor, text));
        }
    }
    if (a->constant || !parts.count) {
        strings_format(&parts, "%" PRId64 "L", a->constant);
    }
    return parts.count == 1 ? parts.items[0] : xformat("(%s)", strings_join(&parts, " + "));
}

void model_exclude(struct model *model, isl_set *violations)
{
    if (!set_is_empty(violations)) {
        model->context = set_without(model->context, set_parameters(violations));
    }
}

// As C, if it has one value throughout the region, which can safely be computed before it.
static char *invariant_text(const struct place *place, const struct ir_expr *expr)
{
    if (!ir_is_integer(expr->type) || expr->op == IR_CALL) {
        return NULL;
    }
    if (expr->op == IR_CONSTANT) {
        return xformat("(%s)", expr->text);
    }
    if (expr->op == IR_ACCESS) {
        bool is_fixed = !expr->variable->rank && !place->is_written[expr->variable->index];
        return is_fixed ? expr->variable->name : NULL;
    }
    char *texts[3] = {0};
    for (size_t i = 0; i < expr->operand_count; i++) {
        if (!(texts[i] = invariant_text(place, expr->operands[i]))) {
            return NULL;
        }
    }
    if (expr->op == IR_BINARY) {
        return expr_may_trap(expr) ? NULL : xformat("(%s %s %s)", texts[0], expr->text, texts[1]);
    }
    return expr->op == IR_CONDITIONAL ? xformat("(%s ? %s : %s)", texts[0], texts[1], texts[2])
           : expr->op == IR_UNARY     ? xformat("(%s%s)", expr->text, texts[0])
                                      : xformat("((%s)%s)", ir_type_name(expr->type), texts[0]);
}

static bool add_term(struct terms *sum, int64_t factor, const struct index_term *term)
{
    size_t i = 0;
    while (i < sum->count &&
           memcmp(&sum->items[i].stride, &term->stride, sizeof term->stride) != 0) {
        i++;
    }
    if (i == sum->count) {
        ARRAY_PUSH(sum->items, sum->count)->stride = term->stride;
    }
    struct linear *index = &sum->items[i].index;
    *index = linear_add(*index, factor, term->index);
    bool fits = llabs(index->constant) <= largest_coefficient;
    for (size_t s = 0; s < MAX_SYMBOLS; s++) {
        fits = fits && llabs(index->of[s]) <= largest_coefficient;
    }
    return fits;
}

static bool add_linear(struct terms *sum, struct linear index)
{
    return add_term(sum, 1, &(struct index_term){.index = index});
}

static bool add_scaled(struct place *place, int64_t factor, const struct ir_expr *expr,
                       struct terms *sum)
{
    struct terms terms = {0};
    bool ok = factor >= -largest_coefficient && factor <= largest_coefficient &&
              read_terms(place, expr, &terms);
    for (size_t i = 0; ok && i < terms.count; i++) {
        ok = add_term(sum, factor, &terms.items[i]);
    }
    return ok;
}

static bool as_linear(const struct terms *terms, struct linear *out)
{
    if (terms->count != 1 ||
        memcmp(&terms->items[0].stride, &(struct monomial){0}, sizeof(struct monomial)) != 0) {
        return false;
    }
    *out = terms->items[0].index;
    return true;
}

// A value that is converted, compared or used as a subscript must not have wrapped around.
static void require_in_range(struct place *place, struct ir_type type, const struct terms *terms)
{
    struct linear value;
    bool is_narrow = type.bytes < sizeof(int);
    if (!as_linear(terms, &value) || (type.kind == IR_SIGNED && !is_narrow)) {
        return;
    }
    int64_t span = is_narrow ? (int64_t)1 << (8 * type.bytes) : 0;
    int64_t lowest = type.kind == IR_SIGNED ? -span / 2 : 0;
    isl_set *all = set_everything(place->domain);
    place->wraps =
        set_or(place->wraps, set_where(all, linear_add(linear_constant(lowest - 1), -1, value)));
    if (is_narrow) {
        place->wraps = set_or(place->wraps, set_where(all, linear_shift(value, -lowest - span)));
    }
}

// Multiplies `terms` by an invariant. With `only_known`, that must be a stride elsewhere.
static bool multiply(struct place *place, const struct ir_expr *expr, bool only_known,
                     struct terms *terms)
{
    if (expr->op == IR_CONVERT && expr->type.bytes >= expr->operands[0]->type.bytes) {
        return multiply(place, expr->operands[0], only_known, terms);
    }
    if (expr_is(expr, IR_BINARY, "*") && expr->operands[0]->op != IR_CONSTANT &&
        expr->operands[1]->op != IR_CONSTANT) {
        return multiply(place, expr->operands[0], only_known, terms) &&
               multiply(place, expr->operands[1], only_known, terms);
    }
    struct linear stride;
    struct strides *known = place->strides;
    if (!affine_read(place, expr, &stride)) {
        return false;
    }
    size_t at = 0;
    while (at < known->count && !linear_equal(&known->items[at], &stride)) {
        at++;
    }
    if (at == known->count) {
        if (only_known || at == MAX_PARAMETERS) {
            return false;
        }
        *ARRAY_PUSH(known->items, known->count) = stride;
    }
    for (size_t i = 0; i < terms->count; i++) {
        terms->items[i].stride.powers[at]++;
    }
    return true;
}

static bool read_product(struct place *place, const struct ir_expr *expr, struct terms *out)
{
    for (size_t side = 0; side < 2; side++) {
        if (expr->operands[side]->op == IR_CONSTANT) {
            return add_scaled(place, expr->operands[side]->integer, expr->operands[!side], out);
        }
    }
    for (size_t side = 2; side-- > 0;) {
        const struct ir_expr *other = expr->operands[!side];
        struct terms terms = {0};
        if (invariant_text(place, expr->operands[side]) && read_terms(place, other, &terms) &&
            multiply(place, expr->operands[side], invariant_text(place, other), &terms)) {
            *out = terms;
            return true;
        }
    }
    return false;
}

static bool read_binary(struct place *place, const struct ir_expr *expr, struct terms *out)
{
    const struct ir_expr *left = expr->operands[0];
    const struct ir_expr *right = expr->operands[1];
    if (expr_is(expr, IR_BINARY, "+") || expr_is(expr, IR_BINARY, "-")) {
        return add_scaled(place, 1, left, out) &&
               add_scaled(place, *expr->text == '+' ? 1 : -1, right, out);
    }
    if (expr_is(expr, IR_BINARY, "<<") && right->op == IR_CONSTANT && right->integer >= 0 &&
        right->integer < 31) {
        return add_scaled(place, (int64_t)1 << right->integer, left, out);
    }
    return expr_is(expr, IR_BINARY, "*") && read_product(place, expr, out);
}

static bool read_operation(struct place *place, const struct ir_expr *expr, struct terms *out)
{
    switch (expr->op) {
    case IR_CONSTANT:
        return expr->integer >= -largest_coefficient && expr->integer <= largest_coefficient &&
               add_linear(out, linear_constant(expr->integer));
    case IR_ACCESS:
        for (size_t i = place->depth; i-- > 0;) {
            if (place->loops[i]->variable == expr->variable) {
                return add_linear(out, place->loops[i]->value);
            }
        }
        return false;
    case IR_CONVERT:
        if (!read_terms(place, expr->operands[0], out)) {
            return false;
        }
        require_in_range(place, expr->operands[0]->type, out);
        if (expr->type.bytes < sizeof(int)) {
            require_in_range(place, expr->type, out);
        }
        return true;
    case IR_UNARY:
        return *expr->text == '-' && add_scaled(place, -1, expr->operands[0], out);
    default:
        return expr->op == IR_BINARY && read_binary(place, expr, out);
    }
}

static bool read_invariant(struct place *place, const struct ir_expr *expr, struct linear *out)
{
    const char *text = invariant_text(place, expr);
    if (!text) {
        return false;
    }
    bool is_plain = expr->op == IR_ACCESS;
    if (!is_plain || expr->type.kind == IR_UNSIGNED) {
        text = xformat("(long)%s", text);
    }
    return affine_parameter(place->model, is_plain ? expr->variable : NULL, text, out);
}

static bool read_terms(struct place *place, const struct ir_expr *expr, struct terms *out)
{
    struct linear parameter;
    if (!ir_is_integer(expr->type)) {
        return false;
    }
    if (read_operation(place, expr, out)) {
        return true;
    }
    *out = (struct terms){0};
    return read_invariant(place, expr, &parameter) && add_linear(out, parameter);
}

bool affine_read_subscript(struct place *place, const struct ir_expr *expr, struct terms *out)
{
    *out = (struct terms){0};
    if (!read_terms(place, expr, out)) {
        return false;
    }
    require_in_range(place, expr->type, out);
    return true;
}

bool affine_read(struct place *place, const struct ir_expr *expr, struct linear *out)
{
    struct terms terms;
    return affine_read_subscript(place, expr, &terms) &&
           (as_linear(&terms, out) || read_invariant(place, expr, out));
}
