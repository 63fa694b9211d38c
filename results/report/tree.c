#include "results/report/tree.h"

enum {
    SMALLEST_CUT = 4, // Samples.
    DEEPEST = 24,
};

struct cut {
    uint32_t axis;
    uint32_t level;
    bool is_ordered;
};

// The left child follows its parent.
struct tree_node {
    struct cut cut;
    uint32_t right; // 0 for a leaf.
    double mean;
};

static bool goes_left(struct cut cut, const uint32_t *levels)
{
    return cut.is_ordered ? levels[cut.axis] <= cut.level : levels[cut.axis] == cut.level;
}

// Next to a random sample, so that both sides have some. False if all have the same level.
static bool draw_cut(struct cut *cut, const struct sample *samples, size_t count, struct rng *rng)
{
    size_t start = rng_below(rng, count);
    cut->level = samples[start].levels[cut->axis];
    for (size_t i = 1; i < count; i++) {
        uint32_t other = samples[start + i - (start + i < count ? 0 : count)].levels[cut->axis];
        if (other != cut->level) {
            cut->level = cut->is_ordered && other < cut->level ? other : cut->level;
            return true;
        }
    }
    return false;
}

// How much of the squared error the cut removes.
static double gain_of(struct cut cut, const struct sample *samples, size_t count, double mean)
{
    double excess = 0;
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_left = goes_left(cut, samples[i].levels);
        excess += is_left * (samples[i].response - mean);
        left += is_left;
    }
    return excess * excess * (double)count / (double)(left * (count - left));
}

static bool choose_cut(const struct axes *axes, const struct sample *samples, size_t count,
                       struct rng *rng, struct tree_node *node)
{
    double best = 0;
    size_t first = rng_below(rng, axes->count); // Of axes that cut alike, none is favoured.
    for (size_t i = 0; i < axes->count; i++) {
        struct cut cut = {.axis = (first + i) % axes->count};
        cut.is_ordered = axes->items[cut.axis].is_numeric;
        if (axes->items[cut.axis].level_count > 1 && draw_cut(&cut, samples, count, rng)) {
            double gain = gain_of(cut, samples, count, node->mean);
            node->cut = gain > best ? cut : node->cut;
            best = gain > best ? gain : best;
        }
    }
    return best > 0;
}

// Returns how many went left.
static size_t partition(struct cut cut, struct sample *samples, size_t count)
{
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample sample = samples[i];
        if (goes_left(cut, sample.levels)) {
            samples[i] = samples[left];
            samples[left++] = sample;
        }
    }
    return left;
}

static void grow(struct tree *tree, struct sample *samples, size_t count, size_t depth,
                 struct rng *rng)
{
    struct tree_node *node = &tree->nodes[tree->node_count++];
    for (size_t i = 0; i < count; i++) {
        node->mean += samples[i].response;
    }
    node->mean /= (double)count;
    if (count >= SMALLEST_CUT && depth < DEEPEST &&
        choose_cut(tree->axes, samples, count, rng, node)) {
        size_t left = partition(node->cut, samples, count);
        grow(tree, samples, left, depth + 1, rng);
        node->right = tree->node_count;
        grow(tree, samples + left, count - left, depth + 1, rng);
    }
}

struct tree tree_grow(const struct axes *axes, struct sample *samples, size_t count,
                      struct rng *rng)
{
    struct tree tree = {.nodes = xcalloc(2 * count, sizeof *tree.nodes), .axes = axes};
    grow(&tree, samples, count, 0, rng);
    return tree;
}

void tree_clear(struct tree *tree)
{
    free(tree->nodes);
}

double tree_predict(const struct tree *tree, const uint32_t *levels, size_t column,
                    const uint32_t *others)
{
    const struct tree_node *node = tree->nodes;
    while (node->right) {
        bool is_swapped = tree->axes->items[node->cut.axis].column == column;
        bool is_left = goes_left(node->cut, is_swapped ? others : levels);
        node = is_left ? node + 1 : &tree->nodes[node->right];
    }
    return node->mean;
}
