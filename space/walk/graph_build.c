#include "space/walk/graph.h"

enum {
    MEMO_OVERHEAD = 48
}; // Bytes that a map spends on an entry, beside its key.

struct builder {
    struct graph *graph;
    struct narrowing *narrowing;
    struct edge *pending; // A stack of the edges of unfinished vertices.
    size_t pending_count;

    struct map memo; // From a key to its vertex.
    struct key_entry *key;
    uint64_t step_limit;
    size_t bytes;
    size_t byte_limit;
};

static struct builder start(struct narrowing *narrowing)
{
    struct graph *graph = xcalloc(1, sizeof *graph);
    graph->levels = narrowing->levels;
    graph->level_count = narrowing->level_count;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 0;
    ARRAY_PUSH(graph->vertices, graph->vertex_count)->paths = 1;
    return (struct builder){.graph = graph, .narrowing = narrowing};
}

// To the vertex whose edges are pending from `base` on.
static void add_edge(struct builder *builder, size_t base, struct run run, uint32_t next)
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
    *ARRAY_PUSH(builder->pending, builder->pending_count) = (struct edge){.run = run, .next = next};
    builder->bytes += sizeof(struct edge);
}

static uint32_t finish_vertex(struct builder *builder, size_t base, const struct domain *domain)
{
    struct graph *graph = builder->graph;
    if (builder->pending_count == base) {
        return VERTEX_DEAD;
    }
    struct vertex vertex = {graph->edge_count, builder->pending_count - base, 0};
    for (size_t i = base; i < builder->pending_count; i++) {
        struct edge edge = builder->pending[i];
        edge.width = run_width(domain, edge.run);
        edge.paths = vertex.paths += edge.width * graph->vertices[edge.next].paths;
        *ARRAY_PUSH(graph->edges, graph->edge_count) = edge;
    }
    builder->pending_count = base;
    builder->bytes += sizeof vertex;
    *ARRAY_PUSH(graph->vertices, graph->vertex_count) = vertex;
    return graph->vertex_count - 1;
}

static uint32_t explore(struct builder *builder, uint32_t depth)
{
    struct narrowing *narrowing = builder->narrowing;
    if (depth == narrowing->level_count) {
        return narrowing_complete(narrowing) ? VERTEX_END : VERTEX_DEAD;
    }
    size_t size = narrowing_key(narrowing, depth, builder->key);
    bool added;
    union map_value *known = map_put(&builder->memo, builder->key, size, &added);
    if (!added) {
        return known->number;
    }
    narrowing->steps += 16;
    builder->bytes += size + MEMO_OVERHEAD;
    if (builder->bytes > builder->byte_limit) {
        builder->step_limit = 0;
    }
    struct level *level = &narrowing->levels[depth];
    size_t base = builder->pending_count;
    narrowing_enter(level);
    for (struct run run = {0}; narrowing_next(narrowing, level, &run, builder->step_limit);) {
        add_edge(builder, base, run, explore(builder, depth + 1));
    }
    narrowing_leave(level);
    return known->number = finish_vertex(builder, base, &level->domain);
}

struct graph *graph_explore(struct narrowing *narrowing, struct budget budget)
{
    struct builder builder = start(narrowing);
    builder.key = xrealloc(NULL, narrowing->term_count + 1, sizeof *builder.key);
    builder.step_limit = narrowing->steps + budget.steps;
    builder.byte_limit = budget.bytes;
    builder.graph->root = narrowing->empty ? VERTEX_DEAD : explore(&builder, 0);
    map_clear(&builder.memo, NULL);
    free(builder.key);
    free(builder.pending);
    if (narrowing->steps >= builder.step_limit || isinf(graph_count(builder.graph))) {
        graph_free(builder.graph);
        return NULL;
    }
    return builder.graph;
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const uint32_t *a = left;
    const uint32_t *b = right;
    for (size_t i = 0; i < *(const size_t *)context; i++) {
        if (a[i] != b[i]) {
            return a[i] < b[i] ? -1 : 1;
        }
    }
    return 0;
}

// The rows are sorted, and equal in the levels before `depth`.
static uint32_t add_rows(struct builder *builder, const uint32_t *rows, size_t count, size_t depth)
{
    size_t width = builder->graph->level_count;
    if (depth == width) {
        return count ? VERTEX_END : VERTEX_DEAD;
    }
    const struct domain *domain = &builder->graph->levels[depth].domain;
    size_t base = builder->pending_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t choice = rows[first * width + depth];
        while (end < count && rows[end * width + depth] == choice) {
            end++;
        }
        uint32_t class_id = domain_class(domain, choice);
        if (class_id != DOMAIN_NO_CLASS) {
            uint32_t next = add_rows(builder, rows + first * width, end - first, depth + 1);
            add_edge(builder, base, (struct run){class_id, class_id + 1}, next);
        }
    }
    return finish_vertex(builder, base, domain);
}

struct graph *graph_of_listed(struct narrowing *narrowing, const struct space *space)
{
    for (size_t i = 0; i < narrowing->level_count; i++) {
        narrowing->levels[i].domain.class_count = narrowing->levels[i].domain.span;
    }
    size_t size = space_config_size(space);
    uint32_t *rows = xcalloc(space->listed_count * space->knob_count + 1, sizeof *rows);
    memcpy(rows, space->listed, space->listed_count * size);
    qsort_r(rows, space->listed_count, size, compare_rows, &narrowing->level_count);
    struct builder builder = start(narrowing);
    builder.graph->root = add_rows(&builder, rows, space->listed_count, 0);
    free(builder.pending);
    free(rows);
    return builder.graph;
}

void graph_free(struct graph *graph)
{
    if (graph) {
        free(graph->vertices);
        free(graph->edges);
        free(graph);
    }
}
