// All the valid choices for a group of knobs, as the paths through a graph with a layer for each
// level. Beginnings that leave the same problem share a vertex, so the graph is usually tiny beside
// the number of its paths. Every edge leads on to the end.
#pragma once

#include "space/walk/bignum.h"
#include "space/walk/narrowing.h"

struct graph_edge {
    struct class_range run;
    uint32_t next;
    uint32_t width; // Choices in the run.
    double paths;   // Through this edge and the earlier ones of its vertex.
};

struct vertex {
    uint32_t first_edge; // Its edges are in order of class.
    uint32_t edge_count;
    double paths;
};

enum {
    VERTEX_DEAD,
    VERTEX_END,
};

struct graph {
    const struct level *levels;
    size_t level_count;
    struct vertex *vertices; // Each comes after those that it leads to.
    size_t vertex_count;
    struct graph_edge *edges;
    size_t edge_count;
    uint32_t root;
};

struct budget {
    uint64_t steps;
    size_t bytes;
};

// Null if that would take more than the budget. `count` is then extrapolated from the part that was
// explored, which may be far from typical.
struct graph *graph_explore(struct narrowing *narrowing, struct budget budget, double *count);

// The graph of a restricted space. The narrowing has every knob, in order, and no constraints.
struct graph *graph_of_listed(struct narrowing *narrowing, const struct space *space);
void graph_free(struct graph *graph);

static inline double graph_count(const struct graph *graph)
{
    return graph->vertices[graph->root].paths;
}

struct bignum graph_exact_count(const struct graph *graph);

// The rest need a graph with a path, and touch only the group's knobs in `config`.
void graph_draw(const struct graph *graph, struct rng *rng, uint32_t *config);

// Makes the configuration valid: level by level, keeps its choice if it can, else takes a near one.
void graph_mend(const struct graph *graph, uint32_t *config);

// Where a listing stands at one level. It needs one more than there are levels.
struct cursor {
    uint32_t position;
    uint32_t end;  // Of the positions on its edge.
    uint32_t edge; // In the whole graph.
    uint32_t last_edge;
};

void graph_first(const struct graph *graph, struct cursor *cursors, uint32_t *config);
bool graph_next(const struct graph *graph, struct cursor *cursors, uint32_t *config);

// Marks the classes of a level that some valid configuration uses.
void graph_mark_used(const struct graph *graph, size_t level, bool *used);
