// Sketches that put tiles around a plan, to reuse what is in the caches.
#include <isl/ilp.h>
#include <isl/val.h>

#include "loops/schedule/sketches.h"

enum {
    MAX_SKEW = 8,
    MAX_TILED = 3, // Dimensions of space.
};

// False if it has no lower bound.
static bool least_distance(const struct dependence *dependence, const struct linear *axis,
                           int64_t *out)
{
    isl_map *map = isl_map_apply_domain(
        isl_map_copy(dependence->map),
        access_map(isl_map_domain(isl_map_copy(dependence->map)), &axis[dependence->from], 1));
    map = isl_map_apply_range(
        map, access_map(isl_map_range(isl_map_copy(dependence->map)), &axis[dependence->to], 1));
    isl_val *least = isl_set_dim_min_val(isl_map_deltas(map), 0);
    if (isl_val_is_int(least) != isl_bool_true) {
        return false;
    }
    *out = isl_val_get_num_si(least);
    return true;
}

// The least shifts of the statements that leave no distance negative, by Bellman and Ford's method.
// The users of a temporary stay together, so that it needs no array.
static bool find_shifts(const struct loop_group *group, const int64_t *distances, int64_t *shifts)
{
    memset(shifts, 0, MAX_STATEMENTS * sizeof *shifts);
    for (int round = 0; round <= __builtin_popcountll(group->members); round++) {
        bool changed = false;
        for (size_t i = 0; i < group->dependences.count; i++) {
            const struct dependence *dependence = &group->dependences.items[i];
            int64_t *from = &shifts[dependence->from];
            int64_t *to = &shifts[dependence->to];
            if (*to < *from - distances[i]) {
                *to = *from - distances[i];
                changed = true;
            }
            if (dependence->source->array->is_temporary && *from < *to) {
                *from = *to;
                changed = true;
            }
        }
        if (!changed) {
            return true;
        }
    }
    return false;
}

// Adds the least multiple of time, and shifts, with which no dependence runs against the axis.
static bool skew(const struct loop_group *group, size_t time, struct linear *axis)
{
    size_t count = group->dependences.count;
    int64_t *distances = xcalloc(count + 1, sizeof *distances);
    bool *crosses_time = xcalloc(count + 1, sizeof *crosses_time);
    const struct linear step = linear_symbol(time);
    for (size_t i = 0; i < count; i++) {
        const struct dependence *dependence = &group->dependences.items[i];
        crosses_time[i] = map_is_empty(map_where(dependence->map, &step, &step, 0));
        if (!least_distance(dependence, axis, &distances[i])) {
            return false;
        }
    }
    int64_t shifts[MAX_STATEMENTS];
    for (int64_t factor = 0; factor <= MAX_SKEW; factor++) {
        if (find_shifts(group, distances, shifts)) {
            EACH_MEMBER(s, group->members) {
                axis[s] = linear_add(linear_shift(axis[s], shifts[s]),
                                     factor * group_direction(group, time), step);
            }
            return group_permits(group, axis, 1);
        }
        for (size_t i = 0; i < count; i++) {
            distances[i] += crosses_time[i];
        }
    }
    return false;
}

// Each statement's index of the element that it writes, counting dimensions from the last.
static struct linear *written_index(const struct loop_group *group, size_t from_last)
{
    struct linear *axis = xcalloc(MAX_STATEMENTS, sizeof *axis);
    uint64_t known = 0;
    bool is_free = false;
    EACH_MEMBER(s, group->members) {
        const struct reference *write = &group->model->statements[s]->references[0];
        if (!write->array->is_temporary && write->array->rank > from_last) {
            axis[s] = write->indices[write->array->rank - 1 - from_last];
            known |= member(s);
            is_free |=
                linear_iterators(&axis[s]) & group_free(group, s) & (group_free(group, s) - 1);
        }
    }
    return is_free && group_extend_axis(group, axis, known, false) ? axis : NULL;
}

struct plan_node *sketch_time_tiles(const struct loop_group *group, struct plan_node *plan)
{
    size_t time = group_next(group, first_member(group->members));
    struct plan_node *tiled = plan;
    for (size_t from_last = 0; from_last < MAX_TILED; from_last++) {
        struct linear *axis = written_index(group, from_last);
        bool is_legal = axis && skew(group, time, axis);
        for (size_t outer = from_last + 1; axis && !is_legal && outer < MAX_TILED; outer++) {
            const struct linear *addend = written_index(group, outer);
            axis = addend ? written_index(group, from_last) : NULL;
            EACH_MEMBER(s, axis ? group->members : 0) {
                axis[s] = linear_add(axis[s], 1, addend[s]);
            }
            is_legal = axis && skew(group, time, axis);
        }
        if (is_legal) {
            tiled = node_tile(axis, 1, from_last ? ROLE_SPACE : ROLE_CONTIGUOUS, tiled);
        }
    }
    return tiled == plan
               ? plan
               : node_tile(axis_of_depth(time), group_direction(group, time), ROLE_TIME, tiled);
}

// Whether some array is contiguous along `depth`, and not along `other`, on which it depends.
static bool runs_along(const struct loop_group *group, size_t depth, size_t other)
{
    EACH_MEMBER(s, group->members) {
        const struct statement *statement = group->model->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            const struct reference *reference = &statement->references[r];
            if (!reference->array->is_temporary && reference_is_contiguous(reference, depth) &&
                reference_iterators(reference) >> other & 1 &&
                !reference_is_contiguous(reference, other)) {
                return true;
            }
        }
    }
    return false;
}

struct plan_node *sketch_cache_tiles(const struct loop_group *group, struct plan_node *plan)
{
    struct statement *const *statements = group->model->statements;
    size_t first = first_member(group->members);
    size_t common = MAX_DEPTH;
    EACH_MEMBER(s, group->members) {
        size_t depth = statements_common_depth(statements[first], statements[s]);
        common = depth < common ? depth : common;
    }
    for (size_t outer = group_next(group, first); outer < common; outer++) {
        for (size_t inner = outer + 1; inner < common; inner++) {
            struct linear *rows = axis_of_depth(outer);
            struct linear *columns = axis_of_depth(inner);
            int down = group_direction(group, outer);
            int across = group_direction(group, inner);
            if (runs_along(group, outer, inner) && runs_along(group, inner, outer) &&
                group_permits(group, rows, down) && group_permits(group, columns, across)) {
                plan =
                    node_tile(rows, down, ROLE_SPACE, node_tile(columns, across, ROLE_SPACE, plan));
                plan->is_parallel = !group_carries(group, rows, true);
                return plan;
            }
        }
    }
    return plan;
}

// Sets the axis of a nest to the first index of `array`, or of an array that it writes.
static bool follow_rows(const struct loop_group *nest, const struct array *array,
                        struct linear *axis)
{
    EACH_MEMBER(s, nest->members & array->users) {
        const struct statement *statement = nest->model->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            const struct reference *reference = &statement->references[r];
            if (reference->array == array &&
                linear_iterators(&reference->indices[0]) & group_free(nest, s)) {
                axis[s] = reference->indices[0];
                return group_extend_axis(nest, axis, member(s), false);
            }
        }
    }
    return false;
}

struct plan_node *sketch_fusion(const struct loop_group *group, const struct subsets *nests,
                                struct plan_node *plan)
{
    const struct model *model = group->model;
    struct linear *axis = xcalloc(MAX_STATEMENTS, sizeof *axis);
    for (size_t n = 0; n < nests->count; n++) {
        const struct loop_group nest = group_subset(group, nests->items[n]);
        bool follows = false;
        for (size_t a = 0; !follows && a < model->array_count; a++) {
            const struct array *array = model->arrays[a];
            follows = array->rank >= 2 && !array->is_temporary &&
                      array->users & group->members & ~nest.members &&
                      follow_rows(&nest, array, axis);
        }
        if (!follows) {
            return plan;
        }
    }
    if (!group_permits(group, axis, 1)) {
        return plan;
    }
    plan = node_tile(axis, 1, ROLE_FUSION, plan);
    plan->is_parallel = !group_carries(group, axis, true);
    return plan;
}
