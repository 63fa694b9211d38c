// A graph while it is being made, from its last levels to its first.
#pragma once

#include "space/walk/graph.h"

struct graph_builder {
    struct graph *graph;
    struct graph_edge *pending; // A stack of the edges of unfinished vertices.
    size_t pending_count;
};

struct graph_builder graph_start(const struct narrowing *narrowing);

// In these two, `base` is what `pending_count` was when the vertex was begun.
void graph_add_edge(struct graph_builder *builder, size_t base, struct class_range run,
                    uint32_t next);
uint32_t graph_add_vertex(struct graph_builder *builder, size_t base, size_t level);

size_t graph_bytes(const struct graph_builder *builder);
struct graph *graph_finish(struct graph_builder *builder, uint32_t root);
