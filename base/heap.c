#include "base/heap.h"

#include "base/alloc.h"

static bool precedes(const struct heap_node *a, const struct heap_node *b)
{
    return a->key < b->key || (a->key == b->key && a->tie < b->tie);
}

static struct heap_node *node_at(const struct heap *heap, size_t place)
{
    return place <= heap->count ? heap->nodes[place - 1] : NULL;
}

static void set_place(struct heap *heap, struct heap_node *node, size_t place)
{
    heap->nodes[place - 1] = node;
    node->place = place;
}

static struct heap_node *least_of(struct heap_node *a, struct heap_node *b)
{
    return b && (!a || precedes(b, a)) ? b : a;
}

// Moves the node from `place`, which counts as empty, to where it belongs.
static void sift(struct heap *heap, struct heap_node *node, size_t place)
{
    for (; place > 1 && precedes(node, node_at(heap, place / 2)); place /= 2) {
        set_place(heap, node_at(heap, place / 2), place);
    }
    for (struct heap_node *child;
         (child = least_of(node_at(heap, 2 * place), node_at(heap, 2 * place + 1))) &&
         precedes(child, node);) {
        size_t below = child->place;
        set_place(heap, child, place);
        place = below;
    }
    set_place(heap, node, place);
}

void heap_put(struct heap *heap, struct heap_node *node, double key, uint64_t tie)
{
    node->key = key;
    node->tie = tie;
    if (!node->place) {
        *ARRAY_PUSH(heap->nodes, heap->count) = node;
        node->place = heap->count;
    }
    sift(heap, node, node->place);
}

void heap_remove(struct heap *heap, struct heap_node *node)
{
    if (!node->place) {
        return;
    }
    struct heap_node *last = heap->nodes[--heap->count];
    if (last != node) {
        sift(heap, last, node->place);
    }
    node->place = 0;
}

static struct heap_node *first_from(const struct heap *heap, size_t place,
                                    bool (*accepts)(void *, const void *), const void *context)
{
    struct heap_node *node = node_at(heap, place);
    if (!node || !accepts || accepts(node->owner, context)) {
        return node;
    }
    return least_of(first_from(heap, 2 * place, accepts, context),
                    first_from(heap, 2 * place + 1, accepts, context));
}

void *heap_first(const struct heap *heap, bool (*accepts)(void *owner, const void *context),
                 const void *context)
{
    const struct heap_node *node = first_from(heap, 1, accepts, context);
    return node ? node->owner : NULL;
}

void heap_clear(struct heap *heap)
{
    free(heap->nodes);
    *heap = (struct heap){0};
}
