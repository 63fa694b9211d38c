#include "space/walk/rewrite.h"

enum {
    MOST_OPERANDS = 1000
};

struct operand {
    struct node *node;
    int64_t level; // Its last knob's, or -1.
};

struct chain {
    enum operation op;
    const uint32_t *level_of;
    struct operand *operands;
    size_t count;
    bool in_order;
};

static int64_t last_level(const struct node *node, const uint32_t *level_of)
{
    int64_t last = node->sole ? (int64_t)level_of[node->sole->index] : -1;
    for (uint32_t i = 0; !node->sole && i < node->child_count; i++) {
        int64_t level = last_level(node->children[i], level_of);
        last = level > last ? level : last;
    }
    return last;
}

// Keeps the operands sorted by level.
static void gather(struct chain *chain, struct node *node)
{
    if (node->op == chain->op && !node->sole && chain->count < MOST_OPERANDS) {
        gather(chain, node->children[0]);
        gather(chain, node->children[1]);
        return;
    }
    struct operand operand = {node, last_level(node, chain->level_of)};
    struct operand *slot = ARRAY_PUSH(chain->operands, chain->count);
    for (; slot > chain->operands && slot[-1].level > operand.level; slot--) {
        *slot = slot[-1];
        chain->in_order &= operand.level < 0;
    }
    *slot = operand;
}

struct node *rewrite_pair(const struct node *model, struct node *a, struct node *b,
                          struct arena *arena)
{
    struct node *children[] = {a, b};
    struct node node = {
        .op = model->op,
        .children = arena_copy(arena, children, sizeof children),
        .child_count = 2,
        .position = model->position,
        .size = a->size + b->size + 1,
        .regrouped = model->regrouped,
    };
    node_inherit(&node, a);
    node_inherit(&node, b);
    return arena_copy(arena, &node, sizeof node);
}

struct node *rewrite_copy(const struct node *node, struct arena *arena)
{
    struct node *copy = arena_copy(arena, node, sizeof *node);
    copy->children = arena_copy(arena, node->children, node->child_count * sizeof *node->children);
    return copy;
}

// `parent` is the operation above, whose chain has been found to be in order already.
static struct node *regroup(struct node *node, enum operation parent, const uint32_t *level_of,
                            struct arena *arena)
{
    if (!node_joins_knobs(node)) {
        return node;
    }
    struct chain chain = {.op = node->op, .level_of = level_of, .in_order = true};
    if ((node->op == OP_ADD || node->op == OP_MULTIPLY) && node->op != parent) {
        gather(&chain, node);
    }
    struct node *result = NULL;
    if (chain.in_order || chain.count == 2) {
        result = rewrite_copy(node, arena);
        for (uint32_t i = 0; i < node->child_count; i++) {
            result->children[i] = regroup(node->children[i], node->op, level_of, arena);
        }
    } else {
        const struct node model = {.op = node->op, .position = node->position, .regrouped = true};
        for (size_t i = 0; i < chain.count; i++) {
            struct node *operand = regroup(chain.operands[i].node, node->op, level_of, arena);
            result = result ? rewrite_pair(&model, result, operand, arena) : operand;
        }
    }
    free(chain.operands);
    return result;
}

const struct node *rewrite_order(const struct node *node, const uint32_t *level_of,
                                 struct arena *arena)
{
    return regroup((struct node *)node, OP_CONSTANT, level_of, arena);
}
