#include "loops/parse/draft/values.h"

static bool is_taken(const struct shape *shape, int64_t value)
{
    for (size_t i = 0; i < shape->count; i++) {
        if (shape->variables[i].value == value) {
            return true;
        }
    }
    return false;
}

// Falling values. Powers of two come first, for kernels that need them or whose tiles must divide.
static void choose_sizes(struct shape *shape, const struct strings *sizes, int64_t typical)
{
    static const int64_t sixteenths[] = {32, 16, 8, 6, 4, 3, 2};
    size_t next = sizes->count < 3;
    for (size_t i = 0; i < sizes->count; i++) {
        int64_t value;
        do {
            value = next < COUNT_OF(sixteenths) ? typical * sixteenths[next] / 16 : (int64_t)next;
            next++;
        } while (is_taken(shape, value));
        shape_set(shape, sizes->items[i], value);
    }
}

void values_choose_shape(struct shape *shape, struct dimensions *dimensions, int64_t typical)
{
    const struct strings *strides = &dimensions->strides;
    strings_add_all(&dimensions->extents, &dimensions->windows);
    choose_sizes(shape, &dimensions->extents, typical);
    int64_t largest = typical;
    for (size_t i = 0; i < shape->count; i++) {
        largest = shape->variables[i].value > largest ? shape->variables[i].value : largest;
    }
    for (size_t i = 0; i < strides->count; i++) {
        shape_set(shape, strides->items[i], largest + largest / 4 * (int64_t)(i + 1));
    }
    strings_clear(&dimensions->extents);
    strings_clear(&dimensions->windows);
    strings_clear(&dimensions->strides);
}

// They rise, as the ends of a range would. No two reals add up to 1, and none is a power of two.
struct short_text values_choose_scalar(const struct shape *shape, bool is_real, size_t earlier)
{
    if (is_real) {
        return number_text((double)(35 + 25 * earlier) / 100);
    }
    int64_t odd = 1;
    for (size_t found = 0; found <= earlier; found += !is_taken(shape, odd)) {
        odd += 2;
    }
    return number_text((double)odd);
}
