// Sets of the symbols' values, as C's conditions and loop bounds. Those of iterations that run in
// lockstep must be the same for all of them: the generator fails if they are not.
#pragma once

#include "loops/codegen/scope.h"

// A symbol runs from the lowest start of the parts to their highest end, within what they share.
struct range {
    size_t symbol;
    struct polyhedra parts;   // Only the rows that bound the symbol,
    struct polyhedron common; // and of them, those that hold in all parts.
    const char *low;
    const char *high;
    int64_t count; // 0 unless it is constant.
};

// `values` is a set of symbols' values, which bounds `symbol`.
struct range range_of(const struct code_scope *scope, isl_set *values, size_t symbol);

// Of an axis, over the instances of some statements.
struct range range_along(const struct code_scope *scope, uint64_t members,
                         const struct linear *axis, size_t symbol);

// The number of its values, in C.
const char *range_extent(const struct range *range);

// The condition for `symbol` to lie within the range.
isl_set *range_holds(const struct code_scope *scope, const struct range *range, size_t symbol);

// Null if the context implies it.
const char *condition_text(const struct code_scope *scope, isl_set *condition);

// `text` + `constant`, where the text is a bound or a name.
const char *text_plus(const char *text, int64_t constant);
