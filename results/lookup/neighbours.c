#include "results/lookup/neighbours.h"

struct neighbours {
    struct strings shapes;
    struct shape pattern;     // The variables last asked for, with any values.
    struct shape_index index; // The shapes that have them. An id counts from the end of `shapes`.
};

struct neighbours *neighbours_new(struct strings *shapes)
{
    struct neighbours *neighbours = xcalloc(1, sizeof *neighbours);
    neighbours->shapes = *shapes;
    *shapes = (struct strings){0};
    return neighbours;
}

void neighbours_free(struct neighbours *neighbours)
{
    if (neighbours) {
        strings_clear(&neighbours->shapes);
        shape_clear(&neighbours->pattern);
        shape_index_clear(&neighbours->index);
        free(neighbours);
    }
}

const struct strings *neighbours_all(const struct neighbours *neighbours)
{
    return &neighbours->shapes;
}

// False if `json` has other variables than `pattern`.
// The form is canonical, so this needs no parser, which would be most of a first lookup's time.
static bool read_sizes(struct shape *pattern, const char *json)
{
    const char *at = json;
    for (size_t i = 0; i < pattern->count; i++) {
        const char *name = pattern->variables[i].name;
        size_t length = strlen(name);
        if (!text_starts_with(at, i ? ",\"" : "{\"") || strncmp(at + 2, name, length) != 0 ||
            !text_starts_with(at + 2 + length, "\":")) {
            return false;
        }
        char *end;
        pattern->variables[i].value = strtoll(at + length + 4, &end, 10);
        at = end;
    }
    return *at == '}';
}

static void index_shapes(struct neighbours *neighbours, const struct shape *pattern)
{
    const struct strings *shapes = &neighbours->shapes;
    shape_clear(&neighbours->pattern);
    shape_index_clear(&neighbours->index);
    neighbours->pattern = shape_copy(pattern);
    for (size_t i = 0; i < shapes->count; i++) {
        if (read_sizes(&neighbours->pattern, shapes->items[i])) {
            shape_index_add(&neighbours->index, &neighbours->pattern, (int64_t)(shapes->count - i));
        }
    }
}

static bool same_variables(const struct shape *a, const struct shape *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = strcmp(a->variables[i].name, b->variables[i].name) == 0;
    }
    return same;
}

const char *neighbours_next(struct neighbours *neighbours, const struct shape *shape,
                            struct nearest_shape *cursor)
{
    if (shape->count == 0) {
        return NULL;
    }
    if (!same_variables(shape, &neighbours->pattern)) {
        index_shapes(neighbours, shape);
    }
    struct nearest_shapes nearest = {.wanted = 1, .after = cursor->id ? cursor : NULL};
    shape_index_search(&neighbours->index, shape, 0, &nearest);
    if (nearest.count == 0) {
        return NULL;
    }
    *cursor = nearest.items[0];
    return neighbours->shapes.items[neighbours->shapes.count - cursor->id];
}
