// The interior of a loop: the values at which its statements have all of their inner iterations.
// It is a guess, since lockstep fails anyway if its iterations turn out to differ.
#include "loops/codegen/emit.h"

// The bound on the loop's symbol within which `row` holds for all of the inner iterations.
static bool bound_for_all(const struct code_scope *inside, size_t s, struct linear row,
                          size_t symbol, struct linear *out)
{
    isl_set *domain = set_and(inside->domains[s], inside->context);
    char *name = xformat("p%zu", symbol);
    int position = isl_set_find_dim_by_name(domain, isl_dim_param, name);
    isl_set *inner = isl_set_remove_divs(isl_set_eliminate(domain, isl_dim_param, position, 1));
    isl_set *broken = set_parameters(set_where(inner, linear_add(linear_constant(-1), -1, row)));
    const struct polyhedra parts = set_polyhedra(isl_set_gist(broken, set_parameters(inner)));
    if (parts.count != 1 || parts.items[0].count != 1) {
        return false;
    }
    *out = linear_add(linear_constant(-1), -1, parts.items[0].rows[0]);
    return true;
}

// Whether some `step` consecutive values lie within `values`, a convex set.
static bool has_room(const struct code_scope *scope, isl_set *values, size_t symbol, int step)
{
    const struct polyhedra parts = set_polyhedra(values);
    for (size_t r = 0; parts.count && r < parts.items[0].count; r++) {
        const struct linear *row = &parts.items[0].rows[r];
        values = set_where(values, linear_shift(*row, row->of[symbol] * (step - 1)));
    }
    return !set_is_empty(set_and(values, scope->context));
}

// Statements for the boundary, which would leave no room or have no convex domain, do not count.
isl_set *loop_interior(const struct code_scope *inside, uint64_t members, const struct range *range,
                       int step)
{
    size_t symbol = range->symbol;
    isl_set *interior = range->parts.count == 1 ? range_holds(inside, range, symbol)
                                                : set_everything(inside->context);
    bool is_found = false;
    EACH_MEMBER(s, members) {
        const struct polyhedra domain = set_polyhedra(inside->domains[s]);
        isl_set *narrowed = interior;
        for (size_t r = 0; domain.count == 1 && r < domain.items[0].count; r++) {
            struct linear row = domain.items[0].rows[r];
            if (row.of[symbol] &&
                (!linear_iterators(&row) || bound_for_all(inside, s, row, symbol, &row))) {
                narrowed = set_where(narrowed, row);
            }
        }
        if (domain.count == 1 && has_room(inside, narrowed, symbol, step)) {
            interior = narrowed;
            is_found = true;
        }
    }
    return is_found || (range->parts.count == 1 && has_room(inside, interior, symbol, step))
               ? interior
               : NULL;
}
