// A binary min-heap whose nodes are members of their owners, so that any can be moved or removed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts with all but `owner` zero.
struct heap_node {
    void *owner;
    double key;
    uint64_t tie; // Orders equal keys.
    size_t place; // Counts from 1. 0 while it is in no heap.
};

// Starts as {0}.
struct heap {
    struct heap_node **nodes;
    size_t count;
};

// Adds the node, or moves it.
void heap_put(struct heap *heap, struct heap_node *node, double key, uint64_t tie);

// The node may be in no heap.
void heap_remove(struct heap *heap, struct heap_node *node);

// The owner of the least node that `accepts` takes, or null. It costs in proportion to the number
// that are refused. Null `accepts` takes any.
void *heap_first(const struct heap *heap, bool (*accepts)(void *owner, const void *context),
                 const void *context);

void heap_clear(struct heap *heap);
