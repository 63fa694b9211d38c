// A graph while it is being made, from its last levels to its first.
#pragma once

#include "space/walk/graph.h"

struct draft {
    struct graph *graph;
    struct graph_edge *pending; // A stack of the edges of unfinished vertices.
    size_t pending_count;
};

struct draft draft_start(const struct narrowing *narrowing);

// In these two, `base` is what `pending_count` was when the vertex was begun.
void draft_add_edge(struct draft *draft, size_t base, struct class_range run, uint32_t next);
uint32_t draft_add_vertex(struct draft *draft, size_t base, size_t level);

size_t draft_bytes(const struct draft *draft);
struct graph *draft_finish(struct draft *draft, uint32_t root);
