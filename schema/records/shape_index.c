// Shapes are sorted by how far they lie along the diagonal. Two are at least as far apart as that,
// so a search goes outward from its own place, and stops where no nearer shape can lie.
#include "schema/records/shape_index.h"

#include <math.h>

struct point {
    int64_t id;
    double diagonal;
    double logarithms[]; // Of the pattern's variables. Not a number for one that the shape lacks.
};

static const double ROUNDING = 1e-9;

double shape_log_size(int64_t size)
{
    return size == 0 ? 0 : copysign(1 + log2(fabs((double)size)), (double)size);
}

static size_t point_size(const struct shape_index *index)
{
    return sizeof(struct point) + index->pattern.count * sizeof(double);
}

static struct point *point_at(const struct shape_index *index, size_t place)
{
    return (struct point *)(index->points + place * point_size(index));
}

// Returns how many variables only one of the shape and the pattern has.
static size_t locate(const struct shape *pattern, const struct shape *shape, struct point *out)
{
    size_t shared = 0;
    double sum = 0;
    for (size_t i = 0; i < pattern->count; i++) {
        const int64_t *size = shape == pattern ? &shape->variables[i].value
                                               : shape_get(shape, pattern->variables[i].name);
        out->logarithms[i] = size ? shape_log_size(*size) : NAN;
        sum += size ? out->logarithms[i] : 0;
        shared += size != NULL;
    }
    out->diagonal = shared ? sum / sqrt((double)pattern->count) : 0;
    return pattern->count + shape->count - 2 * shared;
}

static double squared_distance(const struct point *a, const struct point *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = a->logarithms[i] - b->logarithms[i];
        sum += isnan(gap) ? 0 : gap * gap;
    }
    return sum;
}

void shape_index_add(struct shape_index *index, const struct shape *shape, int64_t id)
{
    if (index->count == 0) {
        index->pattern = shape_copy(shape);
    }
    index->points = array_grow(index->points, index->count, point_size(index));
    struct point *point = point_at(index, index->count++);
    point->id = id;
    locate(shape, shape, point);
}

void shape_index_clear(struct shape_index *index)
{
    shape_clear(&index->pattern);
    free(index->points);
    *index = (struct shape_index){0};
}

static int compare_points(const void *left, const void *right)
{
    double a = ((const struct point *)left)->diagonal;
    double b = ((const struct point *)right)->diagonal;
    return (a > b) - (a < b);
}

static size_t count_up_to(const struct shape_index *index, double diagonal)
{
    size_t low = 0;
    for (size_t high = index->sorted_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (point_at(index, middle)->diagonal <= diagonal) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Puts new points in their places. `spare` has room for one.
static void sort(struct shape_index *index, struct point *spare)
{
    size_t size = point_size(index);
    if (index->sorted_count == 0 && index->count > 0) {
        qsort(index->points, index->count, size, compare_points);
        index->sorted_count = index->count;
    }
    for (; index->sorted_count < index->count; index->sorted_count++) {
        memcpy(spare, point_at(index, index->sorted_count), size);
        size_t at = count_up_to(index, spare->diagonal);
        memmove(point_at(index, at + 1), point_at(index, at), (index->sorted_count - at) * size);
        memcpy(point_at(index, at), spare, size);
    }
}

static bool is_nearer(const struct nearest_shape *a, const struct nearest_shape *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->id > b->id;
}

static void offer(struct nearest_shapes *nearest, const struct nearest_shape *found)
{
    if (nearest->after && !is_nearer(nearest->after, found)) {
        return;
    }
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

// How far a shape may be, before the penalty, and still be among the nearest.
static double reach_of(const struct nearest_shapes *nearest, double penalty)
{
    return nearest->count < nearest->wanted
               ? INFINITY
               : nearest->items[nearest->count - 1].distance - penalty + ROUNDING;
}

void shape_index_search(struct shape_index *index, const struct shape *shape, double penalty,
                        struct nearest_shapes *nearest)
{
    struct point *own = xcalloc(1, point_size(index));
    sort(index, own);
    double unshared = (double)locate(&index->pattern, shape, own);
    double reach = reach_of(nearest, penalty);
    size_t start = count_up_to(index, own->diagonal);
    for (ptrdiff_t step = 1; step >= -1; step -= 2) {
        for (size_t at = start - (step < 0); at < index->count; at += step) {
            const struct point *point = point_at(index, at);
            if (fabs(point->diagonal - own->diagonal) > reach) {
                break;
            }
            double squared = unshared + squared_distance(own, point, index->pattern.count);
            if (squared <= reach * reach) {
                offer(nearest, &(struct nearest_shape){point->id, penalty + sqrt(squared), index});
                reach = reach_of(nearest, penalty);
            }
        }
    }
    free(own);
}
