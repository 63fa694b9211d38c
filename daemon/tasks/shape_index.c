// Shapes are sorted by the logarithm of their volume. Two are at least as far apart as those are,
// so a search goes outward from its own, and stops where no nearer shape can lie.
#include "daemon/tasks/shape_index.h"

#include <math.h>

struct indexed_shape {
    double log_volume;
    struct shape shape;
    int64_t id;
};

static const double ROUNDING = 1e-9;

static double magnitude(int64_t size)
{
    return fabs((double)size) + 1;
}

double shape_distance(const struct shape *a, const struct shape *b)
{
    double sum = fabs((double)a->count - (double)b->count);
    for (size_t i = 0; i < a->count; i++) {
        const int64_t *other = shape_get(b, a->variables[i].name);
        sum += other ? fabs(log2(magnitude(a->variables[i].value) / magnitude(*other))) : 1;
    }
    return sum;
}

static double log_volume_of(const struct shape *shape)
{
    double sum = 0;
    for (size_t i = 0; i < shape->count; i++) {
        sum += log2(magnitude(shape->variables[i].value));
    }
    return sum;
}

static size_t count_up_to(const struct shape_index *index, double log_volume)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->items[middle].log_volume <= log_volume) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void shape_index_add(struct shape_index *index, const struct shape *shape, int64_t id)
{
    const struct indexed_shape item = {log_volume_of(shape), shape_copy(shape), id};
    size_t at = count_up_to(index, item.log_volume);
    *ARRAY_PUSH(index->items, index->count) = item;
    memmove(&index->items[at + 1], &index->items[at], (index->count - 1 - at) * sizeof item);
    index->items[at] = item;
}

void shape_index_clear(struct shape_index *index)
{
    for (size_t i = 0; i < index->count; i++) {
        shape_clear(&index->items[i].shape);
    }
    free(index->items);
    *index = (struct shape_index){0};
}

static bool is_nearer(const struct nearest_shape *a, const struct nearest_shape *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->id > b->id;
}

static void offer(struct nearest_shapes *nearest, const struct nearest_shape *found)
{
    if (nearest->count < nearest->wanted) {
        nearest->count++;
    } else if (!is_nearer(found, &nearest->items[nearest->count - 1])) {
        return;
    }
    size_t at = nearest->count - 1;
    for (; at > 0 && is_nearer(found, &nearest->items[at - 1]); at--) {
        nearest->items[at] = nearest->items[at - 1];
    }
    nearest->items[at] = *found;
}

void shape_index_search(const struct shape_index *index, const struct shape *shape, double penalty,
                        struct nearest_shapes *nearest)
{
    double own = log_volume_of(shape);
    size_t above = count_up_to(index, own);
    size_t below = above;
    while (below > 0 || above < index->count) {
        double down = below > 0 ? own - index->items[below - 1].log_volume : INFINITY;
        double up = above < index->count ? index->items[above].log_volume - own : INFINITY;
        if (nearest->count == nearest->wanted &&
            penalty + fmin(down, up) > nearest->items[nearest->count - 1].distance + ROUNDING) {
            return;
        }
        const struct indexed_shape *item = &index->items[down <= up ? --below : above++];
        offer(nearest, &(struct nearest_shape){
                           item->id, penalty + shape_distance(shape, &item->shape), index});
    }
}
