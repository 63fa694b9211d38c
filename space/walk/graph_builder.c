#include "space/walk/graph_builder.h"

struct graph_builder graph_start(const struct narrowing *narrowing)
{
    struct graph *graph = xcalloc(1, sizeof *graph);
    graph->levels = narrowing->levels;
    graph->level_count = narrowing->level_count;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 0;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 1;
    return (struct graph_builder){.graph = graph};
}

void graph_add_edge(struct graph_builder *builder, size_t base, struct class_range run,
                    uint32_t next)
{
    if (next == VERTEX_DEAD) {
        return;
    }
    size_t top = builder->pending_count - 1;
    if (builder->pending_count > base && builder->pending[top].next == next &&
        builder->pending[top].run.end == run.first) {
        builder->pending[top].run.end = run.end;
        return;
    }
    *ARRAY_PUSH(builder->pending, builder->pending_count) =
        (struct graph_edge){.run = run, .next = next};
}

uint32_t graph_add_vertex(struct graph_builder *builder, size_t base, size_t level)
{
    struct graph *graph = builder->graph;
    if (builder->pending_count == base) {
        return VERTEX_DEAD;
    }
    struct vertex vertex = {graph->edge_count, builder->pending_count - base, 0};
    for (size_t i = base; i < builder->pending_count; i++) {
        struct graph_edge edge = builder->pending[i];
        edge.width = run_width(&graph->levels[level].domain, edge.run);
        edge.paths = vertex.paths += edge.width * graph->vertices[edge.next].paths;
        *ARRAY_PUSH(graph->edges, graph->edge_count) = edge;
    }
    builder->pending_count = base;
    *ARRAY_PUSH(graph->vertices, graph->vertex_count) = vertex;
    return graph->vertex_count - 1;
}

size_t graph_bytes(const struct graph_builder *builder)
{
    return (builder->graph->edge_count + builder->pending_count) * sizeof(struct graph_edge) +
           builder->graph->vertex_count * sizeof(struct vertex);
}

struct graph *graph_finish(struct graph_builder *builder, uint32_t root)
{
    free(builder->pending);
    builder->graph->root = root;
    return builder->graph;
}

void graph_free(struct graph *graph)
{
    if (graph) {
        free(graph->vertices);
        free(graph->edges);
        free(graph);
    }
}
