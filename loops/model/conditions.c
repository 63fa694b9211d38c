// Reads conditions as sets.
#include "loops/model/affine.h"

isl_set *affine_read_bound(struct place *place, int sign, const struct ir_expr *expr,
                           struct linear rest)
{
    struct linear value;
    if (affine_read(place, expr, &value)) {
        return set_where(set_everything(place->domain), linear_add(rest, sign, value));
    }
    if (expr->op == IR_CONVERT && expr->type.kind == IR_SIGNED &&
        expr->type.bytes > expr->operands[0]->type.bytes) {
        return affine_read_bound(place, sign, expr->operands[0], rest);
    }
    if (expr->op != IR_CONDITIONAL) {
        return NULL;
    }
    isl_set *test = affine_read_condition(place, expr->operands[0]);
    isl_set *first = affine_read_bound(place, sign, expr->operands[1], rest);
    isl_set *second = affine_read_bound(place, sign, expr->operands[2], rest);
    return test && first && second ? set_or(set_and(first, test), set_without(second, test)) : NULL;
}

// The points at which large - small >= margin.
static isl_set *at_least(struct place *place, const struct ir_expr *large,
                         const struct ir_expr *small, int margin)
{
    struct linear value;
    if (affine_read(place, large, &value)) {
        return affine_read_bound(place, -1, small, linear_shift(value, -margin));
    }
    if (affine_read(place, small, &value)) {
        return affine_read_bound(place, 1, large, linear_add(linear_constant(-margin), -1, value));
    }
    return NULL;
}

static isl_set *complement(isl_set *set)
{
    return set ? set_without(set_everything(set), set) : NULL;
}

static isl_set *read_comparison(struct place *place, const char *op, const struct ir_expr *left,
                                const struct ir_expr *right)
{
    if (*op == '<' || *op == '>') {
        int margin = op[1] != '=';
        return *op == '<' ? at_least(place, right, left, margin)
                          : at_least(place, left, right, margin);
    }
    isl_set *below = at_least(place, right, left, 0);
    isl_set *above = at_least(place, left, right, 0);
    isl_set *equal = below && above ? set_and(below, above) : NULL;
    return *op == '=' ? equal : complement(equal);
}

isl_set *affine_read_condition(struct place *place, const struct ir_expr *expr)
{
    static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!="};
    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        if (expr_is(expr, IR_BINARY, comparisons[i])) {
            return read_comparison(place, expr->text, expr->operands[0], expr->operands[1]);
        }
    }
    if (expr_is(expr, IR_UNARY, "!")) {
        return complement(affine_read_condition(place, expr->operands[0]));
    }
    if (expr_is(expr, IR_BINARY, "&&") || expr_is(expr, IR_BINARY, "||")) {
        isl_set *left = affine_read_condition(place, expr->operands[0]);
        isl_set *right = left ? affine_read_condition(place, expr->operands[1]) : NULL;
        return !right ? NULL : *expr->text == '&' ? set_and(left, right) : set_or(left, right);
    }
    struct linear value;
    return affine_read(place, expr, &value)
               ? complement(set_where_zero(set_everything(place->domain), value))
               : NULL;
}
