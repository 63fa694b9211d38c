#include "space/walk/draft.h"

struct draft draft_start(const struct narrowing *narrowing)
{
    struct graph *graph = xcalloc(1, sizeof *graph);
    graph->levels = narrowing->levels;
    graph->level_count = narrowing->level_count;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 0;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 1;
    return (struct draft){.graph = graph};
}

void draft_add_edge(struct draft *draft, size_t base, struct class_range run, uint32_t next)
{
    if (next == VERTEX_DEAD) {
        return;
    }
    size_t top = draft->pending_count - 1;
    if (draft->pending_count > base && draft->pending[top].next == next &&
        draft->pending[top].run.end == run.first) {
        draft->pending[top].run.end = run.end;
        return;
    }
    *ARRAY_PUSH(draft->pending, draft->pending_count) =
        (struct graph_edge){.run = run, .next = next};
}

uint32_t draft_add_vertex(struct draft *draft, size_t base, size_t level)
{
    struct graph *graph = draft->graph;
    if (draft->pending_count == base) {
        return VERTEX_DEAD;
    }
    struct vertex vertex = {graph->edge_count, draft->pending_count - base, 0};
    for (size_t i = base; i < draft->pending_count; i++) {
        struct graph_edge edge = draft->pending[i];
        edge.width = run_width(&graph->levels[level].domain, edge.run);
        edge.paths = vertex.paths += edge.width * graph->vertices[edge.next].paths;
        *ARRAY_PUSH(graph->edges, graph->edge_count) = edge;
    }
    draft->pending_count = base;
    *ARRAY_PUSH(graph->vertices, graph->vertex_count) = vertex;
    return graph->vertex_count - 1;
}

size_t draft_bytes(const struct draft *draft)
{
    return (draft->graph->edge_count + draft->pending_count) * sizeof(struct graph_edge) +
           draft->graph->vertex_count * sizeof(struct vertex);
}

struct graph *draft_finish(struct draft *draft, uint32_t root)
{
    free(draft->pending);
    draft->graph->root = root;
    return draft->graph;
}

void graph_free(struct graph *graph)
{
    if (graph) {
        free(graph->vertices);
        free(graph->edges);
        free(graph);
    }
}
