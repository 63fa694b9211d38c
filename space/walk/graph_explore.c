// Builds a group's graph depth first, solving each distinct remaining problem once.
#include "space/walk/graph_builder.h"

enum {
    MAP_OVERHEAD = 48, // Bytes that a map spends on an entry, beside its key.
    MAP_STEPS = 24,    // What a look-up costs.
    MOST_EDGES_MATCHED = 16,
    FREE_MISSES = 1 << 16, // A level's cache is given up after this many misses,
    MISSES_A_HIT = 32,     // and this many more for each hit.
};

struct explorer {
    struct graph_builder builder;
    struct narrowing *narrowing;
    uint64_t step_limit;
    size_t byte_limit;
    double explored; // The part of the last vertex that was explored before the budget ran out.

    struct map cache; // From a key to its vertex. It is emptied when memory runs short.
    struct key_entry *key;
    int64_t *misses; // For each level, less those that hits have paid for.
    size_t cache_bytes;
    size_t cache_round;

    bool matches_twins; // Since the cache no longer prevents them.
    struct map twins;   // From edges to the vertex that has them.
    size_t twin_bytes;
};

// As graph_add_vertex(), but may give an earlier vertex that has the same edges.
static uint32_t add_or_match_vertex(struct explorer *explorer, size_t base, uint32_t depth)
{
    struct graph_builder *builder = &explorer->builder;
    size_t count = builder->pending_count - base;
    if (!explorer->matches_twins || count == 0 || count > MOST_EDGES_MATCHED) {
        return graph_add_vertex(builder, base, depth);
    }
    uint32_t key[MOST_EDGES_MATCHED][3];
    for (size_t i = 0; i < count; i++) {
        const struct graph_edge *edge = &builder->pending[base + i];
        memcpy(key[i], (uint32_t[]){edge->run.first, edge->run.end, edge->next}, sizeof *key);
    }
    union map_value *twin = map_put(&explorer->twins, key, count * sizeof *key, NULL);
    explorer->narrowing->steps += MAP_STEPS;
    if (!twin->number) {
        twin->number = graph_add_vertex(builder, base, depth);
        explorer->twin_bytes += count * sizeof *key + MAP_OVERHEAD;
    }
    builder->pending_count = base;
    return twin->number;
}

static void watch_memory(struct explorer *explorer)
{
    size_t lasting = graph_bytes(&explorer->builder) + explorer->twin_bytes;
    if (lasting + explorer->cache_bytes <= explorer->byte_limit) {
        return;
    }
    if (lasting > explorer->byte_limit / 4 * 3) {
        explorer->step_limit = 0;
        return;
    }
    map_clear(&explorer->cache, NULL);
    explorer->cache_bytes = 0;
    explorer->cache_round++;
    explorer->matches_twins = true;
}

static uint32_t explore(struct explorer *explorer, uint32_t depth);

static uint32_t expand(struct explorer *explorer, uint32_t depth)
{
    struct narrowing *narrowing = explorer->narrowing;
    struct level *level = &narrowing->levels[depth];
    size_t base = explorer->builder.pending_count;
    narrowing_enter(level);
    struct class_range run = {0};
    while (narrowing_next(narrowing, level, &run, explorer->step_limit)) {
        graph_add_edge(&explorer->builder, base, run, explore(explorer, depth + 1));
    }
    narrowing_leave(level);
    if (narrowing->steps >= explorer->step_limit) {
        explorer->explored =
            (run.first + (run.end - run.first) * explorer->explored) / level->domain.class_count;
    }
    return add_or_match_vertex(explorer, base, depth);
}

static uint32_t recall_or_expand(struct explorer *explorer, uint32_t depth)
{
    size_t size = narrowing_key(explorer->narrowing, depth, explorer->key);
    bool added;
    union map_value *known = map_put(&explorer->cache, explorer->key, size, &added);
    explorer->narrowing->steps += added ? 2 * MAP_STEPS : MAP_STEPS;
    explorer->misses[depth] += added ? 1 : -MISSES_A_HIT;
    if (!added) {
        return known->number;
    }
    explorer->cache_bytes += size + MAP_OVERHEAD;
    size_t cache_round = explorer->cache_round;
    uint32_t vertex = expand(explorer, depth);
    if (cache_round == explorer->cache_round) {
        known->number = vertex;
    }
    return vertex;
}

static uint32_t explore(struct explorer *explorer, uint32_t depth)
{
    if (depth == explorer->narrowing->level_count) {
        return narrowing_complete(explorer->narrowing) ? VERTEX_END : VERTEX_DEAD;
    }
    watch_memory(explorer);
    if (explorer->misses[depth] < FREE_MISSES) {
        return recall_or_expand(explorer, depth);
    }
    explorer->matches_twins = true;
    return expand(explorer, depth);
}

struct graph *graph_explore(struct narrowing *narrowing, struct budget budget, double *count)
{
    struct explorer explorer = {
        .builder = graph_start(narrowing),
        .narrowing = narrowing,
        .step_limit = narrowing->steps + budget.steps,
        .byte_limit = budget.bytes,
        .explored = 1,
        .key = xrealloc(NULL, narrowing->term_count + 1, sizeof(struct key_entry)),
        .misses = xcalloc(narrowing->level_count + 1, sizeof(int64_t)),
    };
    uint32_t root = narrowing->empty ? VERTEX_DEAD : explore(&explorer, 0);
    struct graph *graph = graph_finish(&explorer.builder, root);
    map_clear(&explorer.cache, NULL);
    map_clear(&explorer.twins, NULL);
    free(explorer.key);
    free(explorer.misses);
    *count = explorer.explored > 0 ? graph_count(graph) / explorer.explored : 0;
    if (narrowing->steps >= explorer.step_limit) {
        graph_free(graph);
        return NULL;
    }
    return graph;
}
