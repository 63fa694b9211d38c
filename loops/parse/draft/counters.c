// Finds the counter of a loop of any kind, and the values between which it runs.
#include "loops/parse/draft/bounds.h"
#include "loops/parse/draft/sizes.h"

static const struct ir_variable *moving_variable(const struct loop_scope *scope,
                                                 const struct c_node *loop,
                                                 const struct ir_polynomial *slack)
{
    for (size_t i = 0; i < slack->count; i++) {
        const struct ir_term *term = &slack->terms[i];
        if (term->degree == 1 && flow_is_written(scope->reader->symbols[term->factors[0]->index],
                                                 loop->number, loop->last)) {
            return term->factors[0];
        }
    }
    return NULL;
}

// Of several conditions, one that names no other counter tells most.
static void read_condition(struct loop_scope *scope, const struct c_node *loop,
                           const struct c_node *node, struct ir_polynomial *best)
{
    node = c_bare(node);
    if (c_is_operator(node, 2, "&&")) {
        read_condition(scope, loop, node->children[0], best);
        read_condition(scope, loop, node->children[1], best);
        return;
    }
    struct ir_polynomial slack = {0};
    if (scope_slack(scope, node, &slack) && moving_variable(scope, loop, &slack) &&
        (!best->count || (scope_counter_in(scope, best) && !scope_counter_in(scope, &slack)))) {
        ir_polynomial_clear(best);
        *best = size_copy(&slack);
    }
    ir_polynomial_clear(&slack);
}

// False if the header gives no first value.
static bool read_header(struct loop_scope *scope, const struct c_node *loop,
                        struct loop_counter *counter, struct ir_polynomial *first)
{
    const struct c_symbol *symbol = scope->reader->symbols[counter->variable->index];
    bool has_first = false;
    counter->step = size_constant(1);
    C_EACH_UNDER(node, scope->reader->forest, loop) {
        const struct c_node *value;
        if (c_contains(c_last_child(loop), node)) {
            break;
        }
        if (!has_first && c_contains(loop->children[0], node) &&
            flow_defined(node, &value) == symbol) {
            has_first = scope_read(scope, value, first);
        } else if (node->kind == CXCursor_CompoundAssignOperator &&
                   c_bare(node->children[0])->symbol == symbol) {
            ir_polynomial_clear(&counter->step);
            if (!strchr("+-", node->op[0]) ||
                !scope_read(scope, node->children[1], &counter->step)) {
                scope->is_exact = false;
                ir_polynomial_clear(&counter->step);
                size_add_constant(&counter->step, 1);
            }
        }
    }
    return has_first;
}

// The last turn of `i < n` starts a step before the end. `i + 8 <= n` has said so itself.
static void allow_for_step(struct loop_counter *counter)
{
    double low = size_on(&counter->low, NULL);
    double high = size_on(&counter->high, NULL);
    double step = size_on(&counter->step, NULL);
    if (!size_degree(&counter->low) && !size_degree(&counter->high) &&
        !size_degree(&counter->step)) {
        size_add_constant(&counter->high,
                          step >= 1 && high > low ? -((int64_t)(high - low) % (int64_t)step) : 0);
        return;
    }
    struct ir_polynomial end = size_copy(&counter->high);
    size_add_constant(&end, 1);
    if (!size_round_up(&end) && !size_degree(&counter->low)) {
        size_add_constant(&counter->high, 1);
        ir_polynomial_add(&counter->high, &counter->step, -1);
    }
    ir_polynomial_clear(&end);
}

bool scope_enter(struct loop_scope *scope, const struct c_node *loop)
{
    struct ir_polynomial slack = {0};
    scope->is_exact = true;
    for (size_t i = 0; i < loop->count; i++) {
        if (clang_isExpression(loop->children[i]->kind)) {
            read_condition(scope, loop, loop->children[i], &slack);
        }
    }
    struct loop_counter counter = {.variable = moving_variable(scope, loop, &slack)};
    if (!counter.variable) {
        return false;
    }
    struct ir_polynomial first = {0};
    struct ir_polynomial slope = size_extract(&slack, counter.variable);
    bool has_first = read_header(scope, loop, &counter, &first);
    double direction = size_on(&slope, NULL);
    counter.is_exact = scope->is_exact && has_first && (direction == 1 || direction == -1);
    ir_polynomial_clear(&slope);
    if (direction < 0) {
        counter.low = first;
        counter.high = slack;
        allow_for_step(&counter);
    } else {
        counter.high = has_first ? first : size_variable(counter.variable);
        ir_polynomial_add(&counter.low, &slack, -1);
        ir_polynomial_clear(&slack);
    }
    *ARRAY_PUSH(scope->counters, scope->count) = counter;
    return true;
}

void scope_leave(struct loop_scope *scope)
{
    struct loop_counter *counter = &scope->counters[--scope->count];
    ir_polynomial_clear(&counter->low);
    ir_polynomial_clear(&counter->high);
    ir_polynomial_clear(&counter->step);
    ir_polynomial_clear(&counter->guard);
}
