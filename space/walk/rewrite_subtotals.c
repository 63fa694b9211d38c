#include "space/walk/narrowing.h"
#include "space/walk/rewrite.h"

enum {
    LARGEST_MODULUS = 1 << 25,
    SMALLEST_CAP = 1 << 16, // Products under a smaller one are few anyway.
};

static bool keeps_remainders(const struct node *node)
{
    return node_joins_knobs(node) &&
           (node->op == OP_ADD || node->op == OP_SUBTRACT || node->op == OP_MULTIPLY);
}

// `node` modulo the right operand of `modulo`, and likewise all the way down.
static struct node *reduce(const struct node *modulo, struct node *node, struct arena *arena)
{
    if (keeps_remainders(node)) {
        node = rewrite_pair(node, reduce(modulo, node->children[0], arena),
                            reduce(modulo, node->children[1], arena), arena);
    }
    return rewrite_pair(modulo, node, modulo->children[1], arena);
}

static bool is_worth_reducing(const struct space *space, const struct node *node)
{
    if (node->op != OP_MODULO || !keeps_remainders(node->children[0])) {
        return false;
    }
    const struct node *divisor = node->children[1];
    if (divisor->op != OP_CONSTANT || divisor->constant.kind != VALUE_INTEGER ||
        divisor->constant.integer < 1 || divisor->constant.integer > LARGEST_MODULUS) {
        return false;
    }
    struct bound bound = narrowing_bound(space, node->children[0]);
    return bound.whole && !bound.may_fail &&
           bound.high - bound.low > 2.0 * divisor->constant.integer;
}

// Whether each factor of a product is a whole number above zero.
static bool has_counting_factors(const struct space *space, const struct node *node)
{
    if (node->op == OP_MULTIPLY && node_joins_knobs(node)) {
        return has_counting_factors(space, node->children[0]) &&
               has_counting_factors(space, node->children[1]);
    }
    struct bound bound = narrowing_bound(space, node);
    return bound.whole && !bound.may_fail && bound.low >= 1;
}

static bool is_worth_dividing(const struct space *space, const struct node *node)
{
    if (node->op != OP_LESS && node->op != OP_LESS_EQUAL) {
        return false;
    }
    const struct node *product = node->children[0];
    const struct node *cap = node->children[1];
    return cap->op == OP_CONSTANT && cap->constant.kind == VALUE_INTEGER &&
           cap->constant.integer >= SMALLEST_CAP && product->op == OP_MULTIPLY &&
           node_joins_knobs(product) && has_counting_factors(space, product);
}

static struct node *divide(struct node *cap, struct node *product, struct arena *arena)
{
    if (product->op == OP_MULTIPLY && node_joins_knobs(product)) {
        return divide(divide(cap, product->children[0], arena), product->children[1], arena);
    }
    return rewrite_pair(&(struct node){.op = OP_FLOOR_DIVIDE}, cap, product, arena);
}

static struct node *divide_cap(const struct node *comparison, struct arena *arena)
{
    struct node *const *factors = comparison->children[0]->children;
    struct node *cap = rewrite_copy(comparison->children[1], arena);
    cap->constant.integer -= comparison->op == OP_LESS;
    return rewrite_pair(&(struct node){.op = OP_LESS_EQUAL}, factors[1],
                        divide(cap, factors[0], arena), arena);
}

const struct node *rewrite_remainders(const struct space *space, const struct node *node,
                                      struct arena *arena)
{
    if (!node_joins_knobs(node)) {
        return node;
    }
    if (is_worth_reducing(space, node)) {
        return reduce(node, node->children[0], arena);
    }
    struct node *copy = rewrite_copy(node, arena);
    for (uint32_t i = 0; i < node->child_count; i++) {
        copy->children[i] = (struct node *)rewrite_remainders(space, node->children[i], arena);
    }
    return copy;
}

const struct node *rewrite_cap(const struct space *space, const struct node *test,
                               struct arena *arena)
{
    return is_worth_dividing(space, test) ? divide_cap(test, arena) : test;
}
