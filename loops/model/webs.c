// Finds webs by following values from writes to reads.
#include <isl/flow.h>
#include <isl/space.h>
#include <isl/union_map.h>

#include "loops/model/dependences.h"
#include "loops/model/temporaries.h"

// One variable's analysis. Its sources are the writers, by their order in `writers`.
struct flow {
    const struct model *model;
    struct web *web; // Of the read in hand.
    size_t reader;
};

// isl's encoding: twice the number of common loops, plus one if `first` stands before `second`.
static int level_before(void *first, void *second)
{
    struct statement *const *a = first;
    struct statement *const *b = second;
    return 2 * (int)statements_common_depth(*a, *b) + (a < b);
}

// isl takes loops to count upwards, so iterators that count down are negated.
static isl_map *ordered_access(const struct statement *statement, const struct reference *reference)
{
    isl_map *map = access_map(statement->domain, reference->indices, reference->array->rank);
    struct linear times[MAX_DEPTH];
    for (size_t i = 0; i < statement->depth; i++) {
        times[i] = linear_scale(statement->loops[i]->direction, linear_symbol(i));
    }
    return isl_map_apply_domain(map, access_map(statement->domain, times, statement->depth));
}

static isl_stat add_source(isl_map *map, int must, void *source, void *user)
{
    (void)must;
    const struct flow *flow = user;
    size_t writer = (struct statement *const *)source - flow->model->statements;
    struct web *web = flow->web;
    if (map_is_empty(map)) {
        return isl_stat_ok;
    }
    web->writers |= member(writer);
    size_t depth = statements_common_depth(flow->model->statements[writer],
                                           flow->model->statements[flow->reader]);
    web->private_depth = depth < web->private_depth ? depth : web->private_depth;
    while (web->private_depth &&
           isl_map_is_subset(map, map_within(map, web->private_depth)) != isl_bool_true) {
        web->private_depth--;
    }
    return isl_stat_ok;
}

static void follow_read(struct flow *flow, const struct reference *read)
{
    struct statement **statements = (struct statement **)flow->model->statements;
    isl_access_info *info =
        isl_access_info_alloc(ordered_access(statements[flow->reader], read),
                              &statements[flow->reader], level_before, MAX_STATEMENTS);
    for (size_t s = 0; s < flow->model->statement_count; s++) {
        const struct reference *write = &statements[s]->references[0];
        if (write->array == read->array) {
            info = isl_access_info_add_source(info, ordered_access(statements[s], write), 1,
                                              &statements[s]);
        }
    }
    isl_flow *found = isl_access_info_compute_flow(info);
    isl_flow_foreach(found, add_source, flow);
    flow->web->is_exposed |= !map_is_empty(isl_flow_get_no_source(found, 1));
}

// Adds `web`, joined with those of its array that share a write with it, or with all of them.
static void join(struct webs *webs, struct web web, bool with_all)
{
    for (size_t i = webs->count; i-- > 0;) {
        const struct web *other = &webs->items[i];
        if (other->array == web.array && (with_all || other->writers & web.writers)) {
            web.writers |= other->writers;
            web.readers |= other->readers;
            web.is_exposed |= other->is_exposed;
            if (other->private_depth < web.private_depth) {
                web.private_depth = other->private_depth;
            }
            ARRAY_REMOVE(webs->items, webs->count, i);
        }
    }
    *ARRAY_PUSH(webs->items, webs->count) = web;
}

static void find_webs_of(const struct model *model, size_t index, struct webs *webs)
{
    const struct array *array = model->arrays[index];
    for (size_t s = 0; s < model->statement_count; s++) {
        const struct statement *statement = model->statements[s];
        bool writes = statement->references[0].array == array;
        struct web web = {.array = index, .private_depth = statement->depth};
        if (writes) {
            web.writers = member(s);
            join(webs, web, array->rank);
        }
        // A write under a guard may leave the value that was there, as if it had read it.
        bool passes_on = writes && (statement->guard || statement->reduction);
        web.writers = passes_on ? member(s) : 0;
        struct flow flow = {model, &web, s};
        for (size_t r = statement->guard ? 0 : 1; r < statement->reference_count; r++) {
            if (statement->references[r].array == array) {
                web.readers = member(s);
                follow_read(&flow, &statement->references[r]);
            }
        }
        if (web.readers) {
            join(webs, web, array->rank);
        }
    }
}

// The number of loops around all of the array's references that index none of them.
static size_t scratch_depth(const struct model *model, const struct array *array)
{
    const struct statement *first = NULL;
    size_t depth = MAX_DEPTH;
    unsigned used = 0;
    for (size_t s = 0; s < model->statement_count; s++) {
        const struct statement *statement = model->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            if (statement->references[r].array == array) {
                first = first ? first : statement;
                size_t common = statements_common_depth(first, statement);
                depth = common < depth ? common : depth;
                used |= reference_iterators(&statement->references[r]);
            }
        }
    }
    while (depth && used >> (depth - 1) & 1) {
        depth--;
    }
    return depth;
}

// Whether the loop at `depth` around the array's writer carries dependences on that array alone.
static bool is_only_obstacle(const struct model *model, const struct dependences *all,
                             const struct array *array, size_t depth)
{
    const struct loop *loop = NULL;
    for (size_t s = 0; s < model->statement_count; s++) {
        if (model->statements[s]->references[0].array == array) {
            loop = model->statements[s]->loops[depth - 1];
        }
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct dependence *dependence = &all->items[i];
        const struct array *other = dependence->source->array;
        if (other != array && other->rank && !other->is_declared_here &&
            model->statements[dependence->from]->loops[depth - 1] == loop &&
            model->statements[dependence->to]->loops[depth - 1] == loop &&
            isl_map_is_subset(map_within(dependence->map, depth - 1),
                              map_within(dependence->map, depth)) != isl_bool_true) {
            return false;
        }
    }
    return true;
}

struct webs webs_find(const struct model *model)
{
    struct webs webs = {0};
    struct dependences all = {0};
    for (size_t a = 0; a < model->array_count; a++) {
        const struct array *array = model->arrays[a];
        if (!array->is_written) {
            continue;
        }
        if (array->rank && !array->is_declared_here) {
            size_t depth = scratch_depth(model, array);
            if (depth && !all.count) {
                all = dependences_find(model, false);
            }
            if (!depth || !is_only_obstacle(model, &all, array, depth)) {
                continue;
            }
        }
        find_webs_of(model, a, &webs);
    }
    for (size_t i = 0; i < webs.count; i++) {
        struct web *web = &webs.items[i];
        uint64_t users = web->writers | web->readers;
        EACH_MEMBER(s, users) {
            size_t depth = statements_common_depth(model->statements[first_member(users)],
                                                   model->statements[s]);
            web->private_depth = depth < web->private_depth ? depth : web->private_depth;
        }
        if (web->private_depth + model->arrays[web->array]->rank > MAX_DEPTH) {
            web->private_depth = MAX_DEPTH - model->arrays[web->array]->rank;
        }
    }
    return webs;
}
