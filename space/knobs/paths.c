#include "space/knobs/paths.h"

#include "base/map.h"

enum {
    MAX_EDGES = 1 << 20,
    MAX_HELD_VALUES = 4096,
};

struct path_edge {
    struct value part;
    uint32_t before; // Paths through the earlier edges of its node.
    uint32_t next;
};

struct path_node {
    struct path_edge *edges;
    uint32_t edge_count;
    uint64_t count;
};

struct paths {
    struct path_node *nodes; // The first is the end of all paths, and the last their start.
    size_t node_count;
    uint32_t part_count;
};

struct builder {
    struct knob *knob;
    path_brancher *branch;
    struct map known; // From the parts left and a state, to a node.
    size_t edge_count;
    bool too_large;
};

static uint32_t build(struct builder *builder, uint32_t left, int64_t state)
{
    if (left == 0 || builder->too_large) {
        return 0;
    }
    union map_value *known = map_put(&builder->known, (int64_t[]){left, state}, 16, NULL);
    if (known->number) {
        return known->number;
    }
    struct knob *knob = builder->knob;
    struct paths *paths = knob->paths;
    struct path_step *steps = xrealloc(NULL, knob->labels.length, sizeof *steps);
    struct path_node node = {.edge_count = builder->branch(knob, left - 1, state, steps)};
    node.edges = arena_take(&knob->arena, node.edge_count * sizeof *node.edges);
    for (uint32_t i = 0; i < node.edge_count; i++) {
        uint32_t next = build(builder, left - 1, steps[i].state);
        node.edges[i] = (struct path_edge){steps[i].part, node.count, next};
        node.count += paths->nodes[next].count;
    }
    free(steps);
    builder->edge_count += node.edge_count;
    builder->too_large |= node.count >= KNOB_NO_CHOICE || builder->edge_count > MAX_EDGES;
    *ARRAY_PUSH(paths->nodes, paths->node_count) = node;
    return known->number = paths->node_count - 1;
}

static struct value compute_value(const struct variable *variable, uint32_t choice,
                                  struct arena *arena)
{
    const struct knob *knob = (const struct knob *)variable;
    struct value *parts = arena_take(arena, knob->part_count * sizeof *parts);
    paths_parts(knob->paths, choice, parts);
    return value_list(parts, knob->part_count);
}

static const struct path_node *start_of(const struct paths *paths)
{
    return &paths->nodes[paths->node_count - 1];
}

bool knob_spell(struct knob *knob, path_brancher *branch, int64_t start, const struct json *source,
                struct error *err)
{
    struct paths *paths = knob->paths = xcalloc(1, sizeof *paths);
    paths->part_count = knob->part_count;
    ARRAY_PUSH(paths->nodes, paths->node_count)->count = 1;
    struct builder builder = {.knob = knob, .branch = branch};
    build(&builder, knob->part_count, start);
    map_clear(&builder.known, NULL);
    if (builder.too_large) {
        return json_error(source, err,
                          "this is over the limit for one knob (2^32 values): use fewer parts, or "
                          "list \"candidates\"");
    }
    struct variable *variable = &knob->variable;
    variable->count = start_of(paths)->count;
    variable->compute = compute_value;
    if (variable->count <= MAX_HELD_VALUES) {
        struct value *values = arena_take(&knob->arena, variable->count * sizeof *values);
        for (uint32_t choice = 0; choice < variable->count; choice++) {
            values[choice] = compute_value(variable, choice, &knob->arena);
        }
        variable->values = values;
    }
    return true;
}

void paths_free(struct paths *paths)
{
    if (paths) {
        free(paths->nodes);
        free(paths);
    }
}

void paths_parts(const struct paths *paths, uint32_t choice, struct value *parts)
{
    const struct path_node *node = start_of(paths);
    for (uint32_t part = paths->part_count; part-- > 0;) {
        const struct path_edge *edge = node->edges;
        for (uint32_t left = node->edge_count; left > 1; left -= left / 2) {
            edge += edge[left / 2].before <= choice ? left / 2 : 0;
        }
        parts[part] = edge->part;
        choice -= edge->before;
        node = &paths->nodes[edge->next];
    }
}

uint32_t paths_find(const struct paths *paths, const struct value *parts)
{
    const struct path_node *node = start_of(paths);
    uint32_t choice = 0;
    for (uint32_t part = paths->part_count; part-- > 0;) {
        const struct path_edge *edge = node->edges;
        while (value_order(edge->part, parts[part]) != 0) {
            if (++edge == node->edges + node->edge_count) {
                return KNOB_NO_CHOICE;
            }
        }
        choice += edge->before;
        node = &paths->nodes[edge->next];
    }
    return choice;
}

uint32_t paths_nearest(const struct paths *paths, struct value wanted)
{
    const struct path_node *node = start_of(paths);
    uint32_t choice = 0;
    for (uint32_t done = 0; done < paths->part_count && done < wanted.length; done++) {
        struct value part = wanted.items[wanted.length - 1 - done];
        const struct path_edge *best = node->edges;
        for (const struct path_edge *edge = best; edge < node->edges + node->edge_count; edge++) {
            if (value_distance(edge->part, part) < value_distance(best->part, part)) {
                best = edge;
            }
        }
        choice += best->before;
        node = &paths->nodes[best->next];
    }
    return choice;
}
