#include "loops/model/subscripts.h"

// The strides in one of an array's subscripts, from the longest product down to 1.
struct layout {
    struct monomial *strides;
    size_t count;
};

struct resolver {
    struct model *model;
    const struct strides *strides;
    const struct subscripted *all;
    size_t count;
};

static struct reference *reference_of(const struct subscripted *subscripted)
{
    return &subscripted->statement->references[subscripted->reference];
}

static size_t degree(const struct monomial *monomial)
{
    size_t sum = 0;
    for (size_t i = 0; i < MAX_PARAMETERS; i++) {
        sum += monomial->powers[i];
    }
    return sum;
}

static size_t find_stride(struct layout *layout, const struct monomial *stride)
{
    size_t at = 0;
    for (; at < layout->count && degree(&layout->strides[at]) >= degree(stride); at++) {
        if (memcmp(&layout->strides[at], stride, sizeof *stride) == 0) {
            return at;
        }
    }
    ARRAY_PUSH(layout->strides, layout->count);
    memmove(&layout->strides[at + 1], &layout->strides[at],
            (layout->count - 1 - at) * sizeof *stride);
    layout->strides[at] = *stride;
    return at;
}

static char *monomial_text(const struct resolver *resolver, const struct monomial *monomial)
{
    struct strings factors = {0};
    for (size_t i = 0; i < resolver->strides->count; i++) {
        for (size_t power = 0; power < monomial->powers[i]; power++) {
            strings_add(&factors, affine_text(resolver->model, &resolver->strides->items[i]));
        }
    }
    return factors.count ? strings_join(&factors, " * ") : NULL;
}

// How many steps of `inner` make one of `outer`.
static bool extent_between(const struct resolver *resolver, const struct monomial *outer,
                           const struct monomial *inner, struct linear *out)
{
    struct monomial quotient = {0};
    for (size_t i = 0; i < resolver->strides->count; i++) {
        if (outer->powers[i] < inner->powers[i]) {
            return false;
        }
        quotient.powers[i] = outer->powers[i] - inner->powers[i];
        if (quotient.powers[i]) {
            *out = resolver->strides->items[i];
        }
    }
    return degree(&quotient) == 1 ||
           affine_parameter(resolver->model, NULL,
                            xformat("((long)%s)", monomial_text(resolver, &quotient)), out);
}

static isl_set *outside(isl_set *domain, struct linear index, struct linear extent)
{
    return set_or(set_where(domain, linear_add(linear_constant(-1), -1, index)),
                  set_where(domain, linear_add(index, -1, extent)));
}

// `index` follows the index of the next outer dimension, which takes the `n` of `i * n + j + n`.
static void keep_within(struct model *model, isl_set *domain, struct linear *index,
                        struct linear extent)
{
    for (int carry = -1; carry <= 1; carry += 2) {
        struct linear carried = linear_add(*index, -carry, extent);
        if (set_is_empty(outside(domain, carried, extent))) {
            *index = carried;
            index[-1].constant += carry;
        }
    }
    model_exclude(model, outside(domain, *index, extent));
}

// Two elements of an array that is written must differ if their indices do.
static bool separate(const struct resolver *resolver, const struct array *array,
                     const struct layout *layout, size_t first)
{
    for (size_t d = layout->count; d-- > 1;) {
        struct linear extent = {0};
        if (!extent_between(resolver, &layout->strides[d - 1], &layout->strides[d], &extent)) {
            return false;
        }
        for (size_t i = 0; i < resolver->count; i++) {
            struct reference *reference = reference_of(&resolver->all[i]);
            if (reference->array == array) {
                keep_within(resolver->model, resolver->all[i].statement->domain,
                            &reference->indices[first + d], extent);
            }
        }
    }
    return true;
}

static bool resolve_subscript(const struct resolver *resolver, struct array *array, size_t number)
{
    struct layout layout = {0};
    find_stride(&layout, &(struct monomial){0});
    for (size_t i = 0; i < resolver->count; i++) {
        const struct subscripted *one = &resolver->all[i];
        for (size_t t = 0; reference_of(one)->array == array && t < one->subscripts[number].count;
             t++) {
            find_stride(&layout, &one->subscripts[number].items[t].stride);
        }
    }
    size_t first = array->rank;
    for (size_t d = 0; d < layout.count; d++) {
        *ARRAY_PUSH(array->dimensions, array->rank) =
            (struct dimension){number, monomial_text(resolver, &layout.strides[d])};
    }
    for (size_t i = 0; i < resolver->count; i++) {
        struct reference *reference = reference_of(&resolver->all[i]);
        if (reference->array != array) {
            continue;
        }
        const struct terms *terms = &resolver->all[i].subscripts[number];
        reference->indices = xrealloc(reference->indices, array->rank, sizeof(struct linear));
        memset(&reference->indices[first], 0, layout.count * sizeof(struct linear));
        for (size_t t = 0; t < terms->count; t++) {
            reference->indices[first + find_stride(&layout, &terms->items[t].stride)] =
                terms->items[t].index;
        }
    }
    return array->rank <= MAX_DEPTH &&
           (!array->is_written || separate(resolver, array, &layout, first));
}

bool subscripts_resolve(struct model *model, const struct strides *strides,
                        const struct subscripted *all, size_t count, struct obstacle *obstacle)
{
    const struct resolver resolver = {model, strides, all, count};
    for (size_t i = 0; i < strides->count; i++) {
        struct linear negative = linear_add(linear_constant(-1), -1, strides->items[i]);
        model_exclude(model, set_where(model->context, negative));
    }
    for (size_t a = 0; a < model->array_count; a++) {
        struct array *array = model->arrays[a];
        for (size_t number = 0; number < array->variable->rank; number++) {
            if (!resolve_subscript(&resolver, array, number)) {
                obstacle->reason =
                    xformat("the strides with which it indexes '%s' are unrelated", array->name);
                return false;
            }
        }
    }
    return true;
}
