#include "loops/model/domains.h"

#include <isl/space.h>

void place_forget_wraps(struct place *place)
{
    place->wraps = isl_set_empty(isl_set_get_space(place->domain));
}

// The points that follow those of `set` in its innermost loop.
static isl_set *successors(isl_set *set, size_t depth, int direction)
{
    struct linear indices[MAX_DEPTH];
    for (size_t i = 0; i <= depth; i++) {
        indices[i] = linear_shift(linear_symbol(i), i == depth ? direction : 0);
    }
    return isl_map_range(access_map(set, indices, depth + 1));
}

// Sets the loop's value, and gives the points from its first iteration on, or null.
static isl_set *from_start(struct place *place, const struct ir_statement *item, struct loop *loop)
{
    const struct linear iterator = linear_symbol(place->depth);
    if (llabs(item->step) == 1) {
        loop->direction = (int)item->step;
        loop->value = iterator;
        return affine_read_bound(place, -loop->direction, item->value,
                                 linear_scale(loop->direction, iterator));
    }
    struct linear start;
    if (llabs(item->step) > INT32_MAX || !affine_read(place, item->value, &start)) {
        return NULL;
    }
    loop->name = xformat("%s_step", loop->name);
    loop->direction = 1;
    loop->value = linear_add(start, item->step, iterator);
    return set_where(set_everything(place->domain), iterator);
}

static bool ends(isl_set *domain, size_t depth, int direction)
{
    struct polyhedra parts = set_polyhedra(domain);
    bool all_end = true;
    for (size_t p = 0; p < parts.count; p++) {
        bool is_bounded = false;
        for (size_t r = 0; r < parts.items[p].count; r++) {
            is_bounded = is_bounded || parts.items[p].rows[r].of[depth] * direction < 0;
        }
        all_end = all_end && is_bounded;
    }
    return all_end;
}

bool place_enter_loop(struct place *place, const struct ir_statement *loop)
{
    size_t depth = place->depth;
    struct loop *made = xcalloc(1, sizeof *made);
    *made =
        (struct loop){.variable = loop->variable, .name = loop->variable->name, .line = loop->line};
    place->domain = isl_set_add_dims(isl_set_copy(place->domain), isl_dim_set, 1);
    place_forget_wraps(place);
    isl_set *started = from_start(place, loop, made);
    if (!started) {
        return false;
    }
    started = set_and(started, place->domain);
    place->loops[place->depth++] = made;
    isl_set *first = set_without(started, successors(started, depth, made->direction));
    isl_set *passes = affine_read_condition(place, loop->condition);
    if (!passes) {
        return false;
    }
    // The test must not pass again once it has failed.
    place->domain = isl_set_coalesce(set_and(started, passes));
    isl_set *tested = set_or(first, successors(place->domain, depth, made->direction));
    model_exclude(place->model, set_and(tested, place->wraps));
    return set_implies(place->domain, tested) && ends(place->domain, depth, made->direction);
}

bool place_branch(struct place *taken, struct place *skipped, const struct ir_expr *condition)
{
    place_forget_wraps(taken);
    isl_set *holds = affine_read_condition(taken, condition);
    if (!holds) {
        return false;
    }
    // A comparison that relies on wrapping, as `(unsigned)(i - 1) < n` does, is left to C.
    isl_set *wraps = set_and(taken->domain, taken->wraps);
    if (!set_is_empty(wraps) && set_implies(set_parameters(taken->domain), set_parameters(wraps))) {
        return false;
    }
    model_exclude(taken->model, wraps);
    skipped->domain = set_without(taken->domain, holds);
    taken->domain = set_and(taken->domain, holds);
    return true;
}

isl_set *domain_require_points(isl_set *sizes, isl_set *domain)
{
    struct polyhedra parts = set_polyhedra(set_parameters(domain));
    for (size_t r = 0; parts.count == 1 && r < parts.items[0].count; r++) {
        const struct linear *row = &parts.items[0].rows[r];
        bool is_lower_bound = true;
        for (size_t s = 0; s < MAX_SYMBOLS; s++) {
            is_lower_bound = is_lower_bound && row->of[s] >= 0;
        }
        sizes = is_lower_bound ? set_where(sizes, *row) : sizes;
    }
    return sizes;
}
