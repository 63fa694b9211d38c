#include "loops/ir/polynomial.h"

enum {
    MAX_TERMS = 256
};

static int compare_factors(const struct ir_term *a, const struct ir_term *b)
{
    if (a->degree != b->degree) {
        return a->degree > b->degree ? -1 : 1;
    }
    for (size_t i = 0; i < a->degree; i++) {
        if (a->factors[i] != b->factors[i]) {
            return a->factors[i]->index < b->factors[i]->index ? -1 : 1;
        }
    }
    return 0;
}

bool ir_polynomial_add_term(struct ir_polynomial *sum, struct ir_term term)
{
    size_t at = 0;
    while (at < sum->count && compare_factors(&sum->terms[at], &term) < 0) {
        at++;
    }
    if (at < sum->count && compare_factors(&sum->terms[at], &term) == 0) {
        if (__builtin_add_overflow(term.coefficient, sum->terms[at].coefficient,
                                   &term.coefficient)) {
            return false;
        }
        ARRAY_REMOVE(sum->terms, sum->count, at);
    }
    if (term.coefficient) {
        (void)ARRAY_PUSH(sum->terms, sum->count);
        memmove(&sum->terms[at + 1], &sum->terms[at], (sum->count - 1 - at) * sizeof term);
        sum->terms[at] = term;
    }
    return sum->count <= MAX_TERMS;
}

static bool multiply_term(struct ir_term *term, const struct ir_term *by)
{
    if (term->degree + by->degree > IR_MAX_DEGREE) {
        return false;
    }
    for (size_t i = 0; i < by->degree; i++) {
        size_t at = term->degree++;
        for (; at > 0 && term->factors[at - 1]->index > by->factors[i]->index; at--) {
            term->factors[at] = term->factors[at - 1];
        }
        term->factors[at] = by->factors[i];
    }
    return !__builtin_mul_overflow(term->coefficient, by->coefficient, &term->coefficient);
}

bool ir_polynomial_add_product(struct ir_polynomial *sum, const struct ir_polynomial *a,
                               const struct ir_polynomial *b)
{
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            struct ir_term term = a->terms[i];
            if (!multiply_term(&term, &b->terms[j]) || !ir_polynomial_add_term(sum, term)) {
                return false;
            }
        }
    }
    return true;
}

bool ir_polynomial_add(struct ir_polynomial *sum, const struct ir_polynomial *more, int64_t times)
{
    struct ir_term term = {.coefficient = times};
    return ir_polynomial_add_product(sum, more, &(struct ir_polynomial){&term, 1});
}

static bool add_operation(struct ir_polynomial *sum, const struct ir_expr *expr,
                          const struct ir_polynomial *a, const struct ir_polynomial *b)
{
    if (expr->op == IR_CONVERT) {
        return expr->type.bytes >= expr->operands[0]->type.bytes && ir_polynomial_add(sum, a, 1);
    }
    if (expr->op == IR_UNARY) {
        return strcmp(expr->text, "-") == 0 && ir_polynomial_add(sum, a, -1);
    }
    if (strcmp(expr->text, "*") == 0) {
        return ir_polynomial_add_product(sum, a, b);
    }
    if (strcmp(expr->text, "<<") == 0) {
        const struct ir_expr *shift = expr->operands[1];
        return shift->op == IR_CONSTANT && shift->integer >= 0 && shift->integer < 62 &&
               ir_polynomial_add(sum, a, (int64_t)1 << shift->integer);
    }
    int sign = (strcmp(expr->text, "+") == 0) - (strcmp(expr->text, "-") == 0);
    return sign && ir_polynomial_add(sum, a, 1) && ir_polynomial_add(sum, b, sign);
}

bool ir_polynomial_of(const struct ir_expr *expr, struct ir_polynomial *out)
{
    *out = (struct ir_polynomial){0};
    if (!ir_is_integer(expr->type) || expr->op == IR_CONDITIONAL || expr->op == IR_CALL) {
        return false;
    }
    if (expr->op == IR_CONSTANT) {
        return ir_polynomial_add_term(out, (struct ir_term){.coefficient = expr->integer});
    }
    if (expr->op == IR_ACCESS) {
        return expr->operand_count == 0 &&
               ir_polynomial_add_term(out, (struct ir_term){1, {expr->variable}, 1});
    }
    struct ir_polynomial a = {0};
    struct ir_polynomial b = {0};
    bool ok = ir_polynomial_of(expr->operands[0], &a) &&
              (expr->operand_count < 2 || ir_polynomial_of(expr->operands[1], &b)) &&
              add_operation(out, expr, &a, &b);
    ir_polynomial_clear(&a);
    ir_polynomial_clear(&b);
    if (!ok) {
        ir_polynomial_clear(out);
    }
    return ok;
}

void ir_polynomial_clear(struct ir_polynomial *polynomial)
{
    free(polynomial->terms);
    *polynomial = (struct ir_polynomial){0};
}
