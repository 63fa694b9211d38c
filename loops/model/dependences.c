#include "loops/model/dependences.h"

isl_map *map_within(isl_map *map, size_t depth)
{
    map = isl_map_copy(map);
    for (int i = 0; i < (int)depth; i++) {
        map = isl_map_equate(map, isl_dim_in, i, isl_dim_out, i);
    }
    return map;
}

// Adds a dependence for each loop that carries some of `pairs`, and one for the rest.
static void add_by_level(struct dependences *all, const struct model *model,
                         struct dependence dependence, isl_map *pairs)
{
    const struct statement *from = model->statements[dependence.from];
    size_t common = statements_common_depth(from, model->statements[dependence.to]);
    for (size_t level = 0; level < common && !map_is_empty(pairs); level++) {
        const struct linear iterator = linear_symbol(level);
        dependence.map = map_where(pairs, &iterator, &iterator, from->loops[level]->direction);
        if (!map_is_empty(dependence.map)) {
            *ARRAY_PUSH(all->items, all->count) = dependence;
        }
        pairs = map_where(pairs, &iterator, &iterator, 0);
    }
    if (dependence.from < dependence.to && !map_is_empty(pairs)) {
        dependence.map = pairs;
        *ARRAY_PUSH(all->items, all->count) = dependence;
    }
}

// Whether an earlier reference of the statement has the same dependences.
static bool is_repeated(const struct statement *statement, size_t index)
{
    const struct reference *references = statement->references;
    for (size_t i = 1; i < index; i++) {
        if (references_equal(&references[i], &references[index])) {
            return true;
        }
    }
    return false;
}

static void add_between(struct dependences *all, const struct model *model, size_t from, size_t to,
                        bool reorder)
{
    const struct statement *first = model->statements[from];
    const struct statement *second = model->statements[to];
    isl_map *every = isl_map_from_domain_and_range(set_and(first->domain, model->context),
                                                   isl_set_copy(second->domain));
    for (size_t a = 0; a < first->reference_count; a++) {
        for (size_t b = 0; b < (a == 0 ? second->reference_count : 1); b++) {
            const struct reference *source = &first->references[a];
            const struct reference *sink = &second->references[b];
            if (source->array != sink->array || is_repeated(first, a) || is_repeated(second, b) ||
                (a > 0 && source->is_accumulator) || (b > 0 && sink->is_accumulator)) {
                continue;
            }
            isl_map *pairs = every;
            for (size_t d = 0; d < source->array->rank; d++) {
                pairs = map_where(pairs, &source->indices[d], &sink->indices[d], 0);
            }
            bool is_reduction = source->is_accumulator && sink->is_accumulator &&
                                first->reduction == second->reduction;
            bool is_exact = source->array->type.kind != IR_REAL;
            const struct dependence dependence = {.from = from,
                                                  .to = to,
                                                  .source = source,
                                                  .sink = sink,
                                                  .is_flow = b > 0,
                                                  .is_reduction = is_reduction,
                                                  .commutes =
                                                      is_reduction && (reorder || is_exact)};
            add_by_level(all, model, dependence, pairs);
        }
    }
}

struct dependences dependences_find(const struct model *model, bool reorder)
{
    struct dependences all = {0};
    for (size_t from = 0; from < model->statement_count; from++) {
        for (size_t to = 0; to < model->statement_count; to++) {
            if (from <= to ||
                statements_common_depth(model->statements[from], model->statements[to])) {
                add_between(&all, model, from, to, reorder);
            }
        }
    }
    return all;
}

isl_map *dependence_between(const struct dependence *dependence, isl_set *from, isl_set *to)
{
    return isl_map_intersect_range(
        isl_map_intersect_domain(isl_map_copy(dependence->map), isl_set_copy(from)),
        isl_set_copy(to));
}
