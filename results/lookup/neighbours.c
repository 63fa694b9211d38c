#include "results/lookup/neighbours.h"

#include <math.h>

struct point {
    size_t index; // Into `shapes`.
    double coordinates[];
};

struct neighbours {
    struct strings shapes;

    // The shapes that have the variables of `pattern`, sorted by their first coordinate.
    struct shape pattern;
    char *points;
    size_t point_count;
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
        free(neighbours->points);
        free(neighbours);
    }
}

const struct strings *neighbours_all(const struct neighbours *neighbours)
{
    return &neighbours->shapes;
}

// A logarithm that also takes zero and negative values.
static double coordinate(int64_t value)
{
    return value > 0 ? 1 + log2((double)value) : value < 0 ? -1 - log2(-(double)value) : 0;
}

// The form is canonical, so this needs no parser, which would be most of a first lookup's time.
static bool locate(const struct shape *pattern, const char *json, double *out)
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
        out[i] = coordinate(strtoll(at + length + 4, &end, 10));
        at = end;
    }
    return *at == '}';
}

static size_t point_size(const struct neighbours *neighbours)
{
    return sizeof(struct point) + neighbours->pattern.count * sizeof(double);
}

static struct point *point_at(const struct neighbours *neighbours, size_t place)
{
    return (struct point *)(neighbours->points + place * point_size(neighbours));
}

static int compare_points(const void *left, const void *right)
{
    double a = ((const struct point *)left)->coordinates[0];
    double b = ((const struct point *)right)->coordinates[0];
    return (a > b) - (a < b);
}

static void place_points(struct neighbours *neighbours, const struct shape *pattern)
{
    shape_clear(&neighbours->pattern);
    neighbours->pattern = shape_copy(pattern);
    neighbours->points =
        xrealloc(neighbours->points, neighbours->shapes.count + 1, point_size(neighbours));
    neighbours->point_count = 0;
    for (size_t i = 0; i < neighbours->shapes.count; i++) {
        struct point *point = point_at(neighbours, neighbours->point_count);
        point->index = i;
        neighbours->point_count += locate(pattern, neighbours->shapes.items[i], point->coordinates);
    }
    qsort(neighbours->points, neighbours->point_count, point_size(neighbours), compare_points);
}

static bool same_variables(const struct shape *a, const struct shape *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = strcmp(a->variables[i].name, b->variables[i].name) == 0;
    }
    return same;
}

static size_t first_not_below(const struct neighbours *neighbours, double first)
{
    size_t low = 0;
    for (size_t high = neighbours->point_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (point_at(neighbours, middle)->coordinates[0] < first) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool precedes(const struct neighbour_cursor *a, const struct neighbour_cursor *b)
{
    return a->distance < b->distance || (a->distance == b->distance && a->place < b->place);
}

// Walks away from the target, until the first coordinate alone is further than the best.
static void sweep(const struct neighbours *neighbours, const double *target, size_t start,
                  ptrdiff_t step, const struct neighbour_cursor *passed,
                  struct neighbour_cursor *best)
{
    for (size_t at = start; at < neighbours->point_count; at += step) {
        const struct point *point = point_at(neighbours, at);
        struct neighbour_cursor here = {.place = point->index + 1};
        for (size_t i = 0; i < neighbours->pattern.count; i++) {
            double gap = point->coordinates[i] - target[i];
            here.distance += gap * gap;
            if (i == 0 && here.distance > best->distance) {
                return;
            }
        }
        if (precedes(&here, best) && precedes(passed, &here)) {
            *best = here;
        }
    }
}

const char *neighbours_next(struct neighbours *neighbours, const struct shape *shape,
                            struct neighbour_cursor *cursor)
{
    if (shape->count == 0) {
        return NULL;
    }
    if (!same_variables(shape, &neighbours->pattern)) {
        place_points(neighbours, shape);
    }
    double *target = xcalloc(shape->count, sizeof *target);
    for (size_t i = 0; i < shape->count; i++) {
        target[i] = coordinate(shape->variables[i].value);
    }
    struct neighbour_cursor best = {.distance = INFINITY};
    size_t start = first_not_below(neighbours, target[0]);
    sweep(neighbours, target, start, 1, cursor, &best);
    sweep(neighbours, target, start - 1, -1, cursor, &best);
    free(target);
    *cursor = best;
    return best.place ? neighbours->shapes.items[best.place - 1] : NULL;
}
