#include "space/expr/node.h"

struct local {
    struct value value;
    const struct local *outer;
};

struct evaluation {
    const uint32_t *choices;
    struct arena *arena;
    const struct local *locals;
    size_t work;
};

struct items {
    struct value *values;
    size_t count;
};

static struct value evaluate_operation(struct evaluation *run, const struct node *node);

// Most operands are constants or variables, which this reads without a call.
static inline struct value evaluate(struct evaluation *run, const struct node *node)
{
    if (node->op == OP_VARIABLE) {
        return variable_value(node->variable, run->choices[node->variable->index], run->arena);
    }
    return node->op == OP_CONSTANT ? node->constant : evaluate_operation(run, node);
}

// Gives a new fault its place.
static struct value locate(const struct node *node, struct value value)
{
    if (value.kind == VALUE_FAULT && value.integer < 0) {
        value.integer = node->position;
    }
    return value;
}

// What it takes to visit all of a value, which may hold one list many times over.
static size_t weigh(struct value value, size_t most)
{
    size_t weight = value.kind == VALUE_STRING ? value.length / sizeof value : 0;
    for (uint32_t i = 0; value.kind == VALUE_LIST && i < value.length && weight <= most; i++) {
        weight += 1 + weigh(value.items[i], most - weight);
    }
    return weight;
}

static struct value charge(struct evaluation *run, const struct node *node, struct value value)
{
    run->work += weigh(value, EXPR_MAX_WORK);
    return locate(node, run->work > EXPR_MAX_WORK ? value_fault(FAULT_LIMIT) : value);
}

static struct value evaluate_binary(struct evaluation *run, const struct node *node)
{
    struct value a = evaluate(run, node->children[0]);
    if (a.kind == VALUE_FAULT) {
        return a;
    }
    struct value b = evaluate(run, node->children[1]);
    if (b.kind == VALUE_FAULT) {
        return b;
    }
    struct value result = value_apply(node->op, a, b, run->arena);
    run->work += b.length;
    return value_is_number(result) ? result : charge(run, node, result);
}

// Fills `values`, and gives them as a list, or else the first fault.
static struct value evaluate_children(struct evaluation *run, const struct node *node,
                                      struct value *values)
{
    for (uint32_t i = 0; i < node->child_count; i++) {
        values[i] = evaluate(run, node->children[i]);
        if (values[i].kind == VALUE_FAULT) {
            return values[i];
        }
    }
    return value_list(values, node->child_count);
}

__attribute__((noinline)) static struct value evaluate_call(struct evaluation *run,
                                                            const struct node *node)
{
    struct value few[4];
    struct value *values = node->child_count <= COUNT_OF(few)
                               ? few
                               : arena_take(run->arena, node->child_count * sizeof *values);
    struct value arguments = evaluate_children(run, node, values);
    if (arguments.kind == VALUE_FAULT) {
        return arguments;
    }
    run->work += weigh(arguments, EXPR_MAX_WORK) / 2;
    return charge(run, node, node->function->call(values, node->child_count, run->arena));
}

static struct value collect(struct evaluation *run, const struct node *node, struct items *items);

static struct value collect_each(struct evaluation *run, const struct node *loop, struct value list,
                                 struct items *items)
{
    if (list.kind != VALUE_LIST) {
        return locate(loop, value_fault(FAULT_TYPE));
    }
    struct local local = {.outer = run->locals};
    struct value last = list;
    run->locals = &local;
    for (uint32_t i = 0; i < list.length && last.kind != VALUE_FAULT; i++) {
        local.value = list.items[i];
        last = ++run->work > EXPR_MAX_WORK || !value_has_room(run->arena, items->count + 1)
                   ? locate(loop, value_fault(FAULT_LIMIT))
                   : collect(run, loop->children[1], items);
    }
    run->locals = local.outer;
    return last;
}

// Runs a comprehension's clause or element. Only a fault matters in what it returns.
static struct value collect(struct evaluation *run, const struct node *node, struct items *items)
{
    if (node->op != OP_FOR && node->op != OP_FILTER) {
        struct value element = evaluate(run, node);
        *ARRAY_PUSH(items->values, items->count) = element;
        return element;
    }
    struct value subject = evaluate(run, node->children[0]);
    if (node->op == OP_FOR && subject.kind != VALUE_FAULT) {
        return collect_each(run, node, subject, items);
    }
    return value_is_true(subject) ? collect(run, node->children[1], items) : subject;
}

__attribute__((noinline)) static struct value evaluate_list(struct evaluation *run,
                                                            const struct node *node)
{
    if (node->op == OP_LIST) {
        struct value *values = arena_take(run->arena, node->child_count * sizeof *values);
        return charge(run, node, evaluate_children(run, node, values));
    }
    struct items items = {0};
    struct value result = collect(run, node->children[0], &items);
    if (result.kind != VALUE_FAULT) {
        size_t size = items.count * sizeof *items.values;
        result = value_list(arena_copy(run->arena, items.values, size), items.count);
    }
    free(items.values);
    return charge(run, node, result);
}

static struct value evaluate_logic(struct evaluation *run, const struct node *node)
{
    struct value first = evaluate(run, node->children[0]);
    if (first.kind == VALUE_FAULT) {
        return first;
    }
    bool truth = value_is_true(first);
    if (node->op == OP_NOT) {
        return value_boolean(!truth);
    }
    if (node->op == OP_CHOOSE) {
        return evaluate(run, node->children[truth ? 1 : 2]);
    }
    return truth == (node->op == OP_OR) ? first : evaluate(run, node->children[1]);
}

static struct value read_local(const struct local *local, uint32_t depth)
{
    for (; local && depth > 0; depth--) {
        local = local->outer;
    }
    return local ? local->value : value_fault(FAULT_TYPE);
}

static struct value evaluate_operation(struct evaluation *run, const struct node *node)
{
    if (operation_is_binary(node->op)) {
        return evaluate_binary(run, node);
    }
    switch (node->op) {
    case OP_IS_FIRST:
        return value_boolean(run->choices[node->variable->index] == 0);
    case OP_LOCAL:
        return read_local(run->locals, node->depth);
    case OP_CALL:
        return evaluate_call(run, node);
    case OP_LIST:
    case OP_COMPREHENSION:
        return evaluate_list(run, node);
    default:
        return evaluate_logic(run, node);
    }
}

struct value node_evaluate(const struct node *node, const uint32_t *choices, struct arena *arena)
{
    return evaluate(&(struct evaluation){.choices = choices, .arena = arena}, node);
}
