#include "space/walk/term.h"

static bool is_exact_number(const struct term *term)
{
    return term->state.certainty == CERTAINTY_EXACT && value_is_number(term->state.value);
}

// Evaluates it in full, as none of its open knobs matters.
static size_t settle(struct term *term, const uint32_t *choices)
{
    const struct node *node = term->node;
    bool stands_alone = node_stands_alone(node);
    struct value value = stands_alone ? node_try(node, choices) : value_list(NULL, 0);
    term_set_value(term, value);
    if (value.kind == VALUE_LIST || value.kind == VALUE_STRING) {
        term->state.certainty = CERTAINTY_SETTLED;
    }
    return stands_alone ? node->size * (node->op == OP_COMPREHENSION ? 8 : 1) : 1;
}

// The child whose value an `and`, `or` or `if` has, once its first is an exact number.
static const struct term *chosen_child(const struct term *term)
{
    enum operation op = term->node->op;
    const struct term *first = term->children[0];
    bool truth = value_is_true(first->state.value);
    if (op == OP_CHOOSE) {
        return term->children[truth ? 1 : 2];
    }
    return truth == (op == OP_OR) ? first : term->children[1];
}

static struct bound bound_call(const struct term *term)
{
    const struct function *function = term->node->function;
    if (function->max_arguments > 1 && term->node->child_count == 1) {
        return BOUND_UNKNOWN; // min(x) takes a list, and is an error for a number.
    }
    struct bound bound = function->bound ? term->children[0]->state.bound : BOUND_UNKNOWN;
    for (uint32_t i = 0; function->bound && i < term->node->child_count; i++) {
        bound = function->bound(&bound, &term->children[i]->state.bound);
    }
    return bound;
}

static struct bound bound_from_children(const struct term *term)
{
    struct term *const *children = term->children;
    const struct bound *first = &children[0]->state.bound;
    switch (term->node->op) {
    case OP_AND:
    case OP_OR:
        return bound_apply(term->node->op, first, &children[1]->state.bound);
    case OP_NOT:
        return bound_not(first);
    case OP_CHOOSE:
        return bound_choose(first, &children[1]->state.bound, &children[2]->state.bound);
    case OP_CALL:
        return bound_call(term);
    default:
        return BOUND_UNKNOWN;
    }
}

static size_t update_other(struct term *term, const uint32_t *choices)
{
    enum operation op = term->node->op;
    bool chooses = op == OP_AND || op == OP_OR || op == OP_CHOOSE;
    if (chooses && is_exact_number(term->children[0]) && is_exact_number(chosen_child(term))) {
        term->state = chosen_child(term)->state;
        return 1;
    }
    if (op == OP_NOT && is_exact_number(term->children[0])) {
        term_set_value(term, value_boolean(!value_is_true(term->children[0]->state.value)));
        return 1;
    }
    for (uint32_t i = 0; i < term->node->child_count; i++) {
        if (term->children[i]->state.certainty == CERTAINTY_OPEN) {
            term_set_bound(term, bound_from_children(term));
            return term->node->child_count;
        }
    }
    return settle(term, choices);
}

size_t term_update(struct term *term, const uint32_t *choices)
{
    enum operation op = term->node->op;
    if (!operation_is_binary(op)) {
        return update_other(term, choices);
    }
    const struct term_state *a = &term->children[0]->state;
    const struct term_state *b = &term->children[1]->state;
    if (a->certainty == CERTAINTY_OPEN || b->certainty == CERTAINTY_OPEN) {
        term_set_bound(term, bound_apply(op, &a->bound, &b->bound));
        const struct bound *bound = &term->state.bound;
        if (operation_compares(op) && bound->low == bound->high && !bound->may_fail) {
            term_set_value(term, value_boolean(bound->low != 0));
        }
        return 1;
    }
    if (is_exact_number(term->children[0]) && is_exact_number(term->children[1])) {
        term_set_value(term, value_apply(op, a->value, b->value, NULL));
        return 1;
    }
    return settle(term, choices);
}
