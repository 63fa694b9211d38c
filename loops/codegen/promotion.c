#include "loops/codegen/promotion.h"

#include "loops/codegen/bounds.h"

enum {
    MAX_EXPANDED = 2 // The loops along which a temporary may become an array.
};

static bool may_coincide(const struct code_scope *scope, size_t s, const struct element *other,
                         const struct element *element)
{
    isl_set *same = set_and(scope->domains[s], scope->context);
    for (size_t d = 0; d < element->array->rank; d++) {
        same = set_where_zero(same, linear_add(other->indices[d], -1, element->indices[d]));
    }
    return !set_is_empty(same);
}

bool is_unaliased(const struct code_scope *scope, uint64_t members, const struct element *element)
{
    EACH_MEMBER(s, members) {
        const struct statement *statement = scope->statements[s];
        for (size_t r = 0; r < statement->reference_count; r++) {
            if (statement->references[r].array != element->array) {
                continue;
            }
            const struct element *other = element_of(scope, s, &statement->references[r]);
            if (!elements_equal(other, element) && may_coincide(scope, s, other, element)) {
                return false;
            }
        }
    }
    return true;
}

static size_t count_references(const struct statement *statement, const struct array *array)
{
    size_t count = 0;
    for (size_t r = 0; r < statement->reference_count; r++) {
        count += statement->references[r].array == array;
    }
    return count;
}

static bool surely_runs(const struct code_scope *scope, size_t s)
{
    return set_implies(scope->context, set_parameters(scope->domains[s]));
}

bool overwrites(const struct code_scope *scope, const struct plan_node *node,
                const struct element *element)
{
    if (node->kind == NODE_STATEMENT) {
        size_t s = first_member(node->members);
        const struct statement *statement = scope->statements[s];
        bool is_read = false;
        for (size_t r = 1; r < statement->reference_count; r++) {
            const struct reference *read = &statement->references[r];
            is_read |= read->array == element->array &&
                       may_coincide(scope, s, element_of(scope, s, read), element);
        }
        return !statement->guard && !is_read &&
               elements_equal(element_of(scope, s, &statement->references[0]), element) &&
               surely_runs(scope, s);
    }
    for (size_t i = 0; node->kind == NODE_SEQUENCE && i < node->child_count; i++) {
        EACH_MEMBER(s, node->children[i]->members) {
            if (count_references(scope->statements[s], element->array)) {
                return overwrites(scope, node->children[i], element);
            }
        }
    }
    return false;
}

static bool is_worth_promoting(const struct code_scope *scope, const struct plan_node *node,
                               const struct array *array)
{
    if (array->is_temporary && !storage_find(scope, array)) {
        return false;
    }
    if (scope->lockstep.lane_symbol) {
        return true;
    }
    return node->kind == NODE_LOOP && array->rank && !node_find(node, NODE_PANEL, ROLE_PLAIN);
}

void promote_invariants(struct code_scope *scope, const struct plan_node *node, uint64_t members)
{
    EACH_MEMBER(s, members) {
        const struct statement *statement = scope->statements[s];
        const struct element *element = element_of(scope, s, &statement->references[0]);
        if (!is_worth_promoting(scope, node, element->array) || !element_is_determined(element) ||
            promoted_find(scope, element) || (statement->guard && !statement->is_speculable)) {
            continue;
        }
        if (node->kind == NODE_STATEMENT ||
            (surely_runs(scope, s) && is_unaliased(scope, members, element))) {
            bool loads = !overwrites(scope, node, element);
            const struct promoted *promoted = promote(scope, element, false);
            if (loads) {
                promoted_load(scope, promoted, element);
            }
        }
    }
}

void store_promoted(const struct code_scope *scope, const struct promoted *outer)
{
    for (const struct promoted *promoted = scope->promoted; promoted != outer;
         promoted = promoted->next) {
        promoted_store(scope, promoted, promoted->element);
    }
}

// The dimensions of a temporary that have several values at once here.
static unsigned open_dimensions(const struct code_scope *scope, const struct array *array,
                                bool counts_lockstep)
{
    unsigned open = ((1U << array->rank) - 1) & ~((1U << array->private_depth) - 1);
    size_t s = first_member(array->users);
    for (size_t d = 0; d < array->private_depth; d++) {
        const struct linear index = scope_resolve(scope, s, linear_symbol(d));
        const struct lockstep *lockstep = &scope->lockstep;
        bool in_lockstep = (lockstep->row_symbol && index.of[lockstep->row_symbol]) ||
                           (lockstep->lane_symbol && index.of[lockstep->lane_symbol]);
        open |= (unsigned)(linear_iterators(&index) || (counts_lockstep && in_lockstep)) << d;
    }
    return open;
}

// Whether each of the temporary's values lives within one step along the node's axis.
static bool stays_within_step(const struct plan_node *node, const struct array *array)
{
    const struct linear *axis = &node->axis[first_member(array->users)];
    bool stays = !(linear_iterators(axis) >> array->private_depth);
    EACH_MEMBER(s, array->users) {
        stays = stays && linear_equal(&node->axis[s], axis);
    }
    return stays;
}

static bool belongs_deeper(const struct code_scope *scope, const struct plan_node *node,
                           const struct array *array)
{
    if (node->kind == NODE_SEQUENCE) {
        bool is_in_one = false;
        for (size_t i = 0; i < node->child_count; i++) {
            is_in_one |= !(array->users & ~node->children[i]->members);
        }
        return is_in_one;
    }
    if (node->kind == NODE_CHOICE ||
        (node->kind == NODE_TILE && !scope_knob(scope, node, KNOB_TILE))) {
        return true;
    }
    return node->axis && stays_within_step(node, array);
}

static void place_in_heap(struct code_scope *scope, const struct array *array)
{
    unsigned open = open_dimensions(scope, array, true);
    struct storage storage = {.array = array,
                              .name = code_name(&scope->generator->code, "%s_all", array->name)};
    const char *extents[MAX_DEPTH];
    for (size_t d = 0; d < array->rank; d++) {
        if (open >> d & 1) {
            const struct range range = storage_index_range(scope, array, d);
            extents[storage.count] = range_extent(&range);
            storage.placements[storage.count++] =
                (struct index_placement){.index = linear_symbol(d), .offset = range.low};
        }
    }
    scope->generator->has_failed |=
        __builtin_popcount(open & ((1U << array->private_depth) - 1)) > MAX_EXPANDED;
    storage_allocate(scope, &storage, extents, array, false);
}

static void place_in_variables(struct code_scope *scope, const struct plan_node *node,
                               const struct array *array)
{
    struct element *element = xcalloc(1, sizeof *element);
    element->array = array;
    for (size_t d = 0; d < array->rank; d++) {
        element->indices[d] = scope_resolve(scope, first_member(array->users), linear_symbol(d));
    }
    storage_add(scope, (struct storage){.array = array});
    bool is_set = overwrites(scope, node, element);
    const struct promoted *promoted = promote(scope, element, false);
    if (!is_set) {
        promoted_fill(scope, promoted, "0");
    }
}

// Within a register tile, a temporary of each point is an array of the tile's shape.
static bool place_in_tile(struct code_scope *scope, const struct plan_node *node,
                          const struct array *array)
{
    size_t s = first_member(array->users);
    unsigned rows = linear_iterators(&node->axis[s]);
    unsigned lanes = linear_iterators(&scope->panel->axis[s]);
    if (__builtin_popcount(rows) != 1 || rows & lanes || !stays_within_step(node, array) ||
        !stays_within_step(scope->panel, array) ||
        open_dimensions(scope, array, false) != (rows | lanes) ||
        (__builtin_popcount(lanes) != 1 && !scope->panel->is_flattened)) {
        return false;
    }
    storage_declare_tile(scope, array, s);
    return true;
}

void place_temporaries(struct code_scope *scope, const struct plan_node *node)
{
    const struct model *model = scope->generator->model;
    for (size_t a = 0; a < model->array_count; a++) {
        const struct array *array = model->arrays[a];
        if (!array->is_temporary || !array->users || array->users & ~node->members ||
            storage_find(scope, array)) {
            continue;
        }
        // A register tile is asked twice: before its loop, and inside it.
        bool is_in_tile = node->kind == NODE_REGISTER_TILE && scope->names[ROW_FIRST];
        if (!is_in_tile && belongs_deeper(scope, node, array)) {
            continue;
        }
        if (!open_dimensions(scope, array, false)) {
            place_in_variables(scope, node, array);
        } else if (!is_in_tile || !place_in_tile(scope, node, array)) {
            place_in_heap(scope, array);
        }
    }
}
