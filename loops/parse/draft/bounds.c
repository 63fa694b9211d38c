#include "loops/parse/draft/bounds.h"

#include "loops/parse/draft/sizes.h"

static bool names(const struct ir_polynomial *polynomial, const struct ir_variable *variable)
{
    struct ir_polynomial rest = size_copy(polynomial);
    struct ir_polynomial quotient = size_extract(&rest, variable);
    bool does = quotient.count;
    ir_polynomial_clear(&rest);
    ir_polynomial_clear(&quotient);
    return does;
}

struct loop_counter *scope_counter_in(const struct loop_scope *scope,
                                      const struct ir_polynomial *polynomial)
{
    for (size_t i = scope->count; i-- > 0;) {
        if (names(polynomial, scope->counters[i].variable)) {
            return &scope->counters[i];
        }
    }
    return NULL;
}

static bool read_element(struct loop_scope *scope, const struct ir_variable *array,
                         struct ir_polynomial *out)
{
    if (scope->is_in_guard) {
        return false;
    }
    if (array->type.kind == IR_UNSIGNED && array->type.bytes == 1) {
        return size_add_constant(out, UINT8_MAX);
    }
    scope->is_exact = false;
    if (array->index >= scope->parameter_count) {
        return false;
    }
    scope->holds_indices[array->index] = true;
    return ir_polynomial_add(out, &scope->index_limit, 1) && size_add_constant(out, -1);
}

// Either side bounds a minimum. The one without counters is the extent, and the other a tile's end.
static bool choose_branch(struct loop_scope *scope, const struct ir_expr *expr,
                          const struct ir_polynomial *then, const struct ir_polynomial *otherwise,
                          struct ir_polynomial *out)
{
    const struct ir_expr *test = expr->operands[0];
    struct ir_polynomial lesser = {0};
    bool was_in_guard = scope->is_in_guard;
    scope->is_in_guard = true;
    bool is_minimum = test->op == IR_BINARY && strchr("<>", test->text[0]) &&
                      test->text[1] != test->text[0] &&
                      scope_polynomial(scope, test->operands[test->text[0] == '>'], &lesser) &&
                      size_equal(&lesser, then);
    scope->is_in_guard = was_in_guard;
    ir_polynomial_clear(&lesser);
    bool counts = scope_counter_in(scope, then);
    bool takes_first = counts == (scope_counter_in(scope, otherwise) != NULL)
                           ? size_covers(then, otherwise) != is_minimum
                           : counts != is_minimum;
    scope->is_exact &= is_minimum;
    return ir_polynomial_add(out, takes_first ? then : otherwise, 1);
}

static bool read_binary(struct loop_scope *scope, const struct ir_expr *expr,
                        struct ir_polynomial *out)
{
    const char *op = expr->text;
    struct ir_polynomial a = {0};
    struct ir_polynomial b = {0};
    bool is_remainder = strcmp(op, "%") == 0 || strcmp(op, "&") == 0;
    bool is_quotient = strcmp(op, "/") == 0 || strcmp(op, ">>") == 0;
    bool ok = (is_remainder || scope_polynomial(scope, expr->operands[0], &a)) &&
              (is_quotient || scope_polynomial(scope, expr->operands[1], &b));
    scope->is_exact &= !is_remainder && !is_quotient;
    if (is_remainder || is_quotient) {
        ok = ok && ir_polynomial_add(out, is_quotient ? &a : &b, 1) &&
             size_add_constant(out, -(*op == '%'));
    } else if (*op == '*') {
        ok = ok && ir_polynomial_add_product(out, &a, &b);
    } else {
        ok = ok && strchr("+-", *op) && ir_polynomial_add(out, &a, 1) &&
             ir_polynomial_add(out, &b, *op == '+' ? 1 : -1);
    }
    ir_polynomial_clear(&a);
    ir_polynomial_clear(&b);
    return ok;
}

bool scope_polynomial(struct loop_scope *scope, const struct ir_expr *expr,
                      struct ir_polynomial *out)
{
    if (ir_polynomial_of(expr, out)) {
        return true;
    }
    struct ir_polynomial then = {0};
    struct ir_polynomial otherwise = {0};
    bool ok = ir_is_integer(expr->type);
    if (ok && expr->op == IR_CONVERT) {
        ok = scope_polynomial(scope, expr->operands[0], out);
    } else if (ok && expr->op == IR_ACCESS) {
        ok = read_element(scope, expr->variable, out);
    } else if (ok && expr->op == IR_CONDITIONAL) {
        ok = scope_polynomial(scope, expr->operands[1], &then) &&
             scope_polynomial(scope, expr->operands[2], &otherwise) &&
             choose_branch(scope, expr, &then, &otherwise, out);
    } else {
        ok = ok && expr->op == IR_BINARY && read_binary(scope, expr, out);
    }
    ir_polynomial_clear(&then);
    ir_polynomial_clear(&otherwise);
    return ok;
}

bool scope_read(struct loop_scope *scope, const struct c_node *node, struct ir_polynomial *out)
{
    scope->reader->effort = 0;
    struct ir_expr *expr = reader_value(scope->reader, node);
    bool ok = expr && scope_polynomial(scope, expr, out);
    ir_expr_free(expr);
    return ok;
}

static bool has_only_sizes(const struct loop_scope *scope, const struct ir_polynomial *polynomial)
{
    for (size_t i = 0; i < polynomial->count; i++) {
        for (size_t f = 0; f < polynomial->terms[i].degree; f++) {
            size_t index = polynomial->terms[i].factors[f]->index;
            if (index >= scope->parameter_count && !scope->reader->symbols[index]->is_given) {
                return false;
            }
        }
    }
    return true;
}

static bool eliminate(struct loop_scope *scope, struct ir_polynomial *polynomial, bool with_guards)
{
    bool ok = true;
    for (size_t i = scope->count; i-- > 0;) {
        const struct loop_counter *counter = &scope->counters[i];
        for (int power = 0; ok && power < IR_MAX_DEGREE && names(polynomial, counter->variable);
             power++) {
            struct ir_polynomial slope = size_extract(polynomial, counter->variable);
            const struct ir_polynomial *high =
                with_guards && counter->has_guard ? &counter->guard : &counter->high;
            ok = ir_polynomial_add_product(
                polynomial, &slope,
                size_on(&slope, NULL) < -10 || (!size_degree(&slope) && size_on(&slope, NULL) < 0)
                    ? &counter->low
                    : high);
            scope->is_exact &= counter->is_exact;
            ir_polynomial_clear(&slope);
        }
    }
    return ok && has_only_sizes(scope, polynomial);
}

bool scope_maximize(struct loop_scope *scope, struct ir_polynomial *polynomial)
{
    struct ir_polynomial guarded = size_copy(polynomial);
    bool ok = eliminate(scope, polynomial, false);
    if (eliminate(scope, &guarded, true) &&
        (!ok || (size_degree(&guarded) <= size_degree(polynomial) &&
                 size_on(&guarded, NULL) < size_on(polynomial, NULL)))) {
        ir_polynomial_clear(polynomial);
        *polynomial = guarded;
        return true;
    }
    ir_polynomial_clear(&guarded);
    return ok;
}

bool scope_slack(struct loop_scope *scope, const struct c_node *comparison,
                 struct ir_polynomial *out)
{
    const char *op = comparison->op;
    if (comparison->count != 2 || !*op || !strchr("<>!", *op) || op[1] == op[0]) {
        return false;
    }
    struct ir_polynomial lesser = {0};
    bool ok = scope_read(scope, comparison->children[*op != '>'], out) &&
              scope_read(scope, comparison->children[*op == '>'], &lesser) &&
              ir_polynomial_add(out, &lesser, -1) &&
              size_add_constant(out, -(*op == '!' || !op[1]));
    ir_polynomial_clear(&lesser);
    return ok;
}
