// Affine forms over a statement's iterators and a region's parameters, and isl's sets of them.
//
// tune-loops answers one request and exits, so here and in schedule/ and codegen/ nothing is freed,
// and no function takes over an isl object that it is given.
#pragma once

#include <isl/map.h>
#include <isl/set.h>
#include <stdbool.h>
#include <stdint.h>

// Symbols below MAX_DEPTH are iterators, from the outermost. isl knows the others as parameters:
// first the region's, then the generated code's variables, and last a register tile's bounds.
enum {
    MAX_DEPTH = 12,
    MAX_PARAMETERS = 28,
    MAX_SYMBOLS = 80,
    ROW_FIRST = MAX_SYMBOLS - 4,
    ROW_LAST,
    LANE_FIRST,
    LANE_LAST,
};

struct linear {
    int64_t constant;
    int64_t of[MAX_SYMBOLS];
};

struct linear linear_constant(int64_t constant);
struct linear linear_symbol(size_t symbol);

// a + factor * b
struct linear linear_add(struct linear a, int64_t factor, struct linear b);
struct linear linear_scale(int64_t factor, struct linear a);
struct linear linear_shift(struct linear a, int64_t constant);
struct linear linear_substitute(struct linear a, size_t symbol, struct linear value);

bool linear_equal(const struct linear *a, const struct linear *b);
bool linear_is_constant(const struct linear *a);

// A bit for each iterator that it uses.
unsigned linear_iterators(const struct linear *a);

// The innermost of them, or -1.
int iterators_innermost(unsigned mask);
int linear_innermost(const struct linear *a);

// `bound` >= 0 holds throughout a register tile, along these two iterators, if the result does.
struct linear bound_at_corner(struct linear bound, size_t row, size_t lane);

// The part of `set` in which a >= 0; in which a = 0; in which first <= a <= last.
isl_set *set_where(isl_set *set, struct linear a);
isl_set *set_where_zero(isl_set *set, struct linear a);
isl_set *set_between(isl_set *set, size_t first, struct linear a, size_t last);

// The pairs of `map` for which `to` of the second, less `from` of the first, has this sign.
isl_map *map_where(isl_map *map, const struct linear *from, const struct linear *to, int sign);

// These take an isl failure, as when the analysis has used up its quota, for "may have points".
bool set_is_empty(isl_set *set);
bool map_is_empty(isl_map *map);
bool set_implies(isl_set *context, isl_set *condition);

isl_set *set_and(isl_set *a, isl_set *b);
isl_set *set_or(isl_set *a, isl_set *b);
isl_set *set_without(isl_set *a, isl_set *b);
isl_set *set_everything(isl_set *like);

// Drops the iterators in `mask` from the constraints, as if they were rational. So the result may
// be a little too large, but has the tightest bounds.
isl_set *set_project(isl_set *set, unsigned mask);

// The parameters for which the set has points, or a few more.
isl_set *set_parameters(isl_set *set);

// The points at which every row is at least 0.
struct polyhedron {
    struct linear *rows;
    size_t count;
};

struct polyhedra {
    struct polyhedron *items;
    size_t count;
};

// Their union holds the set, and equals it unless it has a stride.
struct polyhedra set_polyhedra(isl_set *set);

// Gives the value of `a` at each point of `set` to `symbol`, and keeps only the parameters.
isl_set *set_image(isl_set *set, struct linear a, size_t symbol);

// The set with a value in place of a parameter.
isl_set *set_fix(isl_set *set, size_t symbol, int64_t value);
