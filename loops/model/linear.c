#include "loops/model/linear.h"

#include <isl/constraint.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdio.h>

#include "base/alloc.h"

struct linear linear_constant(int64_t constant)
{
    return (struct linear){.constant = constant};
}

struct linear linear_symbol(size_t symbol)
{
    struct linear a = {0};
    a.of[symbol] = 1;
    return a;
}

struct linear linear_add(struct linear a, int64_t factor, struct linear b)
{
    a.constant += factor * b.constant;
    for (size_t i = 0; i < MAX_SYMBOLS; i++) {
        a.of[i] += factor * b.of[i];
    }
    return a;
}

struct linear linear_scale(int64_t factor, struct linear a)
{
    return linear_add(linear_constant(0), factor, a);
}

struct linear linear_shift(struct linear a, int64_t constant)
{
    a.constant += constant;
    return a;
}

struct linear linear_substitute(struct linear a, size_t symbol, struct linear value)
{
    int64_t factor = a.of[symbol];
    a.of[symbol] = 0;
    return factor ? linear_add(a, factor, value) : a;
}

bool linear_equal(const struct linear *a, const struct linear *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool linear_is_constant(const struct linear *a)
{
    const struct linear constant = linear_constant(a->constant);
    return linear_equal(a, &constant);
}

unsigned linear_iterators(const struct linear *a)
{
    unsigned mask = 0;
    for (size_t i = 0; i < MAX_DEPTH; i++) {
        mask |= (unsigned)(a->of[i] != 0) << i;
    }
    return mask;
}

int iterators_innermost(unsigned mask)
{
    return mask ? 31 - __builtin_clz(mask) : -1;
}

int linear_innermost(const struct linear *a)
{
    return iterators_innermost(linear_iterators(a));
}

struct linear bound_at_corner(struct linear bound, size_t row, size_t lane)
{
    bound = linear_substitute(bound, row, linear_symbol(bound.of[row] > 0 ? ROW_FIRST : ROW_LAST));
    return linear_substitute(bound, lane,
                             linear_symbol(bound.of[lane] > 0 ? LANE_FIRST : LANE_LAST));
}

// Finds a symbol among the parameters of `*space`, adding it if need be.
static int parameter_position(isl_space **space, size_t symbol)
{
    char name[16];
    snprintf(name, sizeof name, "p%zu", symbol);
    int position = isl_space_find_dim_by_name(*space, isl_dim_param, name);
    if (position < 0) {
        position = isl_space_dim(*space, isl_dim_param);
        *space = isl_space_add_dims(*space, isl_dim_param, 1);
        *space = isl_space_set_dim_name(*space, isl_dim_param, position, name);
    }
    return position;
}

static isl_constraint *with_coefficient(isl_constraint *constraint, enum isl_dim_type type,
                                        int position, int64_t value)
{
    if (!constraint || !value) {
        return constraint;
    }
    isl_val *coefficient = isl_val_int_from_si(isl_constraint_get_ctx(constraint), value);
    return isl_constraint_set_coefficient_val(constraint, type, position, coefficient);
}

// The iterators of `a` are those of a set, or of a map's second half.
static isl_constraint *constraint_of(isl_space *space, const struct linear *a, bool is_equality)
{
    int positions[MAX_SYMBOLS] = {0};
    for (size_t i = MAX_DEPTH; i < MAX_SYMBOLS; i++) {
        positions[i] = a->of[i] ? parameter_position(&space, i) : 0;
    }
    isl_local_space *local = isl_local_space_from_space(space);
    isl_constraint *constraint =
        is_equality ? isl_constraint_alloc_equality(local) : isl_constraint_alloc_inequality(local);
    for (int i = 0; i < MAX_SYMBOLS; i++) {
        constraint = i < MAX_DEPTH
                         ? with_coefficient(constraint, isl_dim_out, i, a->of[i])
                         : with_coefficient(constraint, isl_dim_param, positions[i], a->of[i]);
    }
    if (!constraint) {
        return NULL;
    }
    isl_val *constant = isl_val_int_from_si(isl_constraint_get_ctx(constraint), a->constant);
    return isl_constraint_set_constant_val(constraint, constant);
}

static isl_set *constrain(isl_set *set, const struct linear *a, bool is_equality)
{
    isl_constraint *constraint = constraint_of(isl_set_get_space(set), a, is_equality);
    isl_set *half = isl_set_from_basic_set(isl_basic_set_from_constraint(constraint));
    return isl_set_intersect(isl_set_copy(set), half);
}

isl_set *set_where(isl_set *set, struct linear a)
{
    return constrain(set, &a, false);
}

isl_set *set_where_zero(isl_set *set, struct linear a)
{
    return constrain(set, &a, true);
}

isl_set *set_between(isl_set *set, size_t first, struct linear a, size_t last)
{
    set = set_where(set, linear_add(a, -1, linear_symbol(first)));
    return set_where(set, linear_add(linear_symbol(last), -1, a));
}

isl_map *map_where(isl_map *map, const struct linear *from, const struct linear *to, int sign)
{
    int64_t factor = sign < 0 ? -1 : 1;
    struct linear row = linear_scale(factor, linear_add(*to, -1, *from));
    row.constant -= sign != 0;
    for (size_t i = 0; i < MAX_DEPTH; i++) {
        row.of[i] = factor * to->of[i];
    }
    isl_constraint *constraint = constraint_of(isl_map_get_space(map), &row, sign == 0);
    for (int i = 0; i < MAX_DEPTH; i++) {
        constraint = with_coefficient(constraint, isl_dim_in, i, -factor * from->of[i]);
    }
    isl_map *half = isl_map_from_basic_map(isl_basic_map_from_constraint(constraint));
    return isl_map_intersect(isl_map_copy(map), half);
}

bool set_is_empty(isl_set *set)
{
    return isl_set_is_empty(set) == isl_bool_true;
}

bool map_is_empty(isl_map *map)
{
    return isl_map_is_empty(map) == isl_bool_true;
}

bool set_implies(isl_set *context, isl_set *condition)
{
    return isl_set_is_subset(context, condition) == isl_bool_true;
}

isl_set *set_and(isl_set *a, isl_set *b)
{
    return isl_set_is_params(b) == isl_bool_true
               ? isl_set_intersect_params(isl_set_copy(a), isl_set_copy(b))
               : isl_set_intersect(isl_set_copy(a), isl_set_copy(b));
}

isl_set *set_or(isl_set *a, isl_set *b)
{
    return isl_set_coalesce(isl_set_union(isl_set_copy(a), isl_set_copy(b)));
}

isl_set *set_without(isl_set *a, isl_set *b)
{
    return isl_set_coalesce(isl_set_subtract(isl_set_copy(a), isl_set_copy(b)));
}

isl_set *set_everything(isl_set *like)
{
    return isl_set_universe(isl_set_get_space(like));
}

isl_set *set_project(isl_set *set, unsigned mask)
{
    set = isl_set_copy(set);
    for (int i = isl_set_dim(set, isl_dim_set); i-- > 0;) {
        if (mask >> i & 1) {
            set =
                isl_set_insert_dims(isl_set_remove_dims(set, isl_dim_set, i, 1), isl_dim_set, i, 1);
        }
    }
    return isl_set_remove_divs(set);
}

isl_set *set_parameters(isl_set *set)
{
    set = isl_set_remove_dims(isl_set_copy(set), isl_dim_set, 0, isl_set_dim(set, isl_dim_set));
    return isl_set_remove_divs(isl_set_params(set));
}

static int64_t integer_of(isl_val *value)
{
    int64_t integer = isl_val_get_num_si(value);
    isl_val_free(value);
    return integer;
}

static isl_stat add_row(isl_constraint *constraint, void *user)
{
    struct polyhedron *polyhedron = user;
    struct linear row = linear_constant(integer_of(isl_constraint_get_constant_val(constraint)));
    for (int i = 0; i < isl_constraint_dim(constraint, isl_dim_set); i++) {
        row.of[i] = integer_of(isl_constraint_get_coefficient_val(constraint, isl_dim_set, i));
    }
    for (int i = 0; i < isl_constraint_dim(constraint, isl_dim_param); i++) {
        const char *name = isl_constraint_get_dim_name(constraint, isl_dim_param, i);
        row.of[strtoul(name + 1, NULL, 10) % MAX_SYMBOLS] =
            integer_of(isl_constraint_get_coefficient_val(constraint, isl_dim_param, i));
    }
    *ARRAY_PUSH(polyhedron->rows, polyhedron->count) = row;
    if (isl_constraint_is_equality(constraint) == isl_bool_true) {
        *ARRAY_PUSH(polyhedron->rows, polyhedron->count) = linear_scale(-1, row);
    }
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

static isl_stat add_polyhedron(isl_basic_set *set, void *user)
{
    struct polyhedra *all = user;
    set = isl_basic_set_remove_redundancies(set);
    isl_stat status = isl_stat_ok;
    if (isl_basic_set_is_empty(set) != isl_bool_true) {
        status = isl_basic_set_foreach_constraint(set, add_row, ARRAY_PUSH(all->items, all->count));
    }
    isl_basic_set_free(set);
    return status;
}

struct polyhedra set_polyhedra(isl_set *set)
{
    struct polyhedra all = {0};
    isl_set_foreach_basic_set(isl_set_remove_divs(isl_set_copy(set)), add_polyhedron, &all);
    return all;
}

isl_set *set_image(isl_set *set, struct linear a, size_t symbol)
{
    return set_parameters(set_where_zero(set, linear_add(a, -1, linear_symbol(symbol))));
}

isl_set *set_fix(isl_set *set, size_t symbol, int64_t value)
{
    return set_where_zero(set, linear_shift(linear_symbol(symbol), -value));
}
