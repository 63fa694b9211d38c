#include "space/walk/graph.h"

struct bignum graph_exact_count(const struct graph *graph)
{
    if (graph_count(graph) < 0x1p53) {
        return bignum_of((uint64_t)graph_count(graph));
    }
    struct bignum *counts = xcalloc(graph->vertex_count, sizeof *counts);
    counts[VERTEX_END] = bignum_of(1);
    for (size_t v = 0; v < graph->vertex_count; v++) {
        for (uint32_t i = 0; i < graph->vertices[v].edge_count; i++) {
            const struct graph_edge *edge = &graph->edges[graph->vertices[v].first_edge + i];
            struct bignum width = bignum_of(edge->width);
            bignum_add_product(&counts[v], &width, &counts[edge->next]);
            bignum_clear(&width);
        }
    }
    struct bignum total = counts[graph->root];
    counts[graph->root] = (struct bignum){0};
    for (size_t v = 0; v < graph->vertex_count; v++) {
        bignum_clear(&counts[v]);
    }
    free(counts);
    return total;
}

void graph_draw(const struct graph *graph, struct rng *rng, uint32_t *config)
{
    const struct vertex *vertex = &graph->vertices[graph->root];
    for (size_t i = 0; i < graph->level_count; i++) {
        const struct graph_edge *edge = &graph->edges[vertex->first_edge];
        double path = vertex->edge_count > 1 ? rng_unit(rng) * vertex->paths : 0;
        for (uint32_t left = vertex->edge_count; left > 1; left -= left / 2) {
            edge += edge[left / 2 - 1].paths <= path ? left / 2 : 0;
        }
        if (isinf(vertex->paths)) { // Beyond 10^308 the weights are lost.
            edge = &graph->edges[vertex->first_edge + rng_below(rng, vertex->edge_count)];
        }
        const struct domain *domain = &graph->levels[i].domain;
        config[domain->knob->variable.index] = run_draw(domain, edge->run, rng);
        vertex = &graph->vertices[edge->next];
    }
}

static uint32_t gap(uint32_t a, uint32_t b)
{
    return a < b ? b - a : a - b;
}

// The choice in a run that is nearest in number to `wanted`. Of a long run, tries only the ends.
static uint32_t nearest_member(const struct domain *domain, struct class_range run, uint32_t wanted)
{
    enum {
        MOST_TRIED = 32
    };
    uint32_t first = domain_start(domain, run.first);
    uint32_t last = domain_start(domain, run.end) - 1;
    uint32_t best = domain_member(domain, last);
    for (uint32_t at = first; at < last && at - first < MOST_TRIED; at++) {
        uint32_t choice = domain_member(domain, at);
        best = gap(choice, wanted) < gap(best, wanted) ? choice : best;
    }
    return best;
}

static const struct graph_edge *mend_level(const struct graph *graph, const struct vertex *vertex,
                                           const struct domain *domain, uint32_t *choice)
{
    const struct graph_edge *edges = &graph->edges[vertex->first_edge];
    uint32_t class_id = domain_class(domain, *choice);
    const struct graph_edge *best = edges;
    for (uint32_t left = vertex->edge_count; left > 1; left -= left / 2) {
        best += best[left / 2].run.first <= class_id ? left / 2 : 0;
    }
    if (class_id >= best->run.first && class_id < best->run.end) {
        return best;
    }
    uint32_t nearest = nearest_member(domain, best->run, *choice);
    for (const struct graph_edge *edge = edges; edge < edges + vertex->edge_count; edge++) {
        uint32_t member = nearest_member(domain, edge->run, *choice);
        if (gap(member, *choice) < gap(nearest, *choice)) {
            nearest = member;
            best = edge;
        }
    }
    *choice = nearest;
    return best;
}

void graph_mend(const struct graph *graph, uint32_t *config)
{
    const struct vertex *vertex = &graph->vertices[graph->root];
    for (size_t i = 0; i < graph->level_count; i++) {
        const struct domain *domain = &graph->levels[i].domain;
        uint32_t *choice = &config[domain->knob->variable.index];
        vertex = &graph->vertices[mend_level(graph, vertex, domain, choice)->next];
    }
}

// Puts the cursor of `level` at the start of its edge, and the later ones at their first edges.
static void descend(const struct graph *graph, size_t level, struct cursor *cursors,
                    uint32_t *config)
{
    for (; level < graph->level_count; level++) {
        const struct domain *domain = &graph->levels[level].domain;
        struct cursor *cursor = &cursors[level];
        const struct graph_edge *edge = &graph->edges[cursor->edge];
        if (cursor->position == cursor->end) {
            cursor->position = domain_start(domain, edge->run.first);
            cursor->end = cursor->position + edge->width;
        }
        config[domain->knob->variable.index] = domain_member(domain, cursor->position);
        const struct vertex *next = &graph->vertices[edge->next];
        cursor[1] =
            (struct cursor){0, 0, next->first_edge, next->first_edge + next->edge_count - 1};
    }
}

void graph_first(const struct graph *graph, struct cursor *cursors, uint32_t *config)
{
    const struct vertex *root = &graph->vertices[graph->root];
    cursors[0] = (struct cursor){0, 0, root->first_edge, root->first_edge + root->edge_count - 1};
    descend(graph, 0, cursors, config);
}

bool graph_next(const struct graph *graph, struct cursor *cursors, uint32_t *config)
{
    for (size_t level = graph->level_count; level-- > 0;) {
        struct cursor *cursor = &cursors[level];
        if (++cursor->position < cursor->end || cursor->edge++ < cursor->last_edge) {
            descend(graph, level, cursors, config);
            return true;
        }
    }
    return false;
}

void graph_mark_used(const struct graph *graph, size_t level, bool *used)
{
    uint32_t *depths = xcalloc(graph->vertex_count, sizeof *depths);
    for (size_t v = graph->root; v > VERTEX_END; v--) {
        for (uint32_t i = 0; i < graph->vertices[v].edge_count; i++) {
            const struct graph_edge *edge = &graph->edges[graph->vertices[v].first_edge + i];
            depths[edge->next] = depths[v] + 1;
            if (depths[v] == level) {
                memset(used + edge->run.first, true, edge->run.end - edge->run.first);
            }
        }
    }
    free(depths);
}
