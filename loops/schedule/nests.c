#include "loops/schedule/nests.h"

static struct plan_node *contractions_of(const struct estimate *estimate,
                                         const struct loop_group *group, uint64_t members)
{
    struct plan_node *choice = node_new(NODE_CHOICE, 0, NULL);
    const struct loop_group subset = group_subset(group, members);
    sketch_contractions(&subset, estimate, choice);
    return choice->child_count ? choice : NULL;
}

static bool is_fused(const struct plan_node *node)
{
    return node_find(node, NODE_REGISTER_TILE, ROLE_PLAIN)->is_fused;
}

// Takes a neighbour into a contraction, as its prologue or epilogue, if values pass between them.
static bool absorb(const struct estimate *estimate, const struct loop_group *group,
                   struct loop_nest *nest, const struct loop_nest *other)
{
    bool is_related = false;
    unsigned fewest = MAX_DEPTH;
    EACH_MEMBER(s, nest->members) {
        is_related |=
            (group->model->statements[s]->references[0].array->users & other->members) != 0;
        const struct reference *write = &group->model->statements[s]->references[0];
        unsigned loops = __builtin_popcount(reference_iterators(write) & group_free(group, s));
        fewest = loops < fewest ? loops : fewest;
    }
    EACH_MEMBER(s, other->members) {
        const struct array *written = group->model->statements[s]->references[0].array;
        is_related |= written->is_temporary && written->users & nest->members;
        if ((unsigned)__builtin_popcount(group_free(group, s)) != fewest) {
            return false;
        }
    }
    struct plan_node *joined =
        is_related && !other->contractions
            ? contractions_of(estimate, group, nest->members | other->members)
            : NULL;
    if (!joined || joined->child_count < nest->contractions->child_count ||
        (is_fused(nest->contractions) && !is_fused(joined))) {
        return false;
    }
    *nest = (struct loop_nest){joined->members, joined};
    return true;
}

bool share_next_loop(const struct loop_group *group, uint64_t members)
{
    struct loop_group both = *group;
    both.members = members;
    return group_runs(&both, 0).count == 1;
}

struct nests nests_find(const struct estimate *estimate, const struct loop_group *group)
{
    const struct subsets components = group_components(group);
    struct nests nests = {0};
    for (size_t i = 0; i < components.count; i++) {
        struct loop_nest nest = {components.items[i],
                                 contractions_of(estimate, group, components.items[i])};
        while (nest.contractions && nests.count &&
               absorb(estimate, group, &nest, &nests.items[nests.count - 1])) {
            nests.count--;
        }
        struct loop_nest *last = nests.count ? &nests.items[nests.count - 1] : NULL;
        if (!last || !last->contractions || !absorb(estimate, group, last, &nest)) {
            *ARRAY_PUSH(nests.items, nests.count) = nest;
        }
    }
    for (size_t i = nests.count; i-- > 1;) {
        struct loop_nest *pair = &nests.items[i - 1];
        if (!pair[0].contractions && !pair[1].contractions &&
            share_next_loop(group, pair[0].members | pair[1].members)) {
            pair[0].members |= pair[1].members;
            ARRAY_REMOVE(nests.items, nests.count, i);
        }
    }
    // Several sums into one scalar can share a register tile, where that is a small array.
    struct plan_node *whole = nests_expand_too_far(group, &nests)
                                  ? contractions_of(estimate, group, group->members)
                                  : NULL;
    if (whole) {
        nests.count = 0;
        *ARRAY_PUSH(nests.items, nests.count) = (struct loop_nest){group->members, whole};
    }
    return nests;
}

bool nests_expand_too_far(const struct loop_group *group, const struct nests *nests)
{
    for (size_t a = 0; a < group->model->array_count; a++) {
        const struct array *array = group->model->arrays[a];
        for (size_t n = 0; array->is_temporary && n < nests->count; n++) {
            uint64_t inside = array->users & nests->items[n].members;
            unsigned fixed = inside ? group->fixed[first_member(inside)] : 0;
            if (inside && array->users & group->members & ~inside &&
                array->rank - __builtin_popcount(fixed & ((1U << array->private_depth) - 1)) > 2) {
                return true;
            }
        }
    }
    return false;
}
