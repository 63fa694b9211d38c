// A statement's expressions as C, for one iteration or for a vector of them.
#pragma once

#include "loops/codegen/scope.h"

// An expression within a statement, at one of the points that run in lockstep.
struct evaluation {
    const struct code_scope *scope;
    size_t statement;
    struct point point;
};

// Each is fit to be an operand. Those for vectors may first write declarations.
const char *scalar_text(const struct evaluation *at, const struct ir_expr *expr);
const char *vector_text(const struct evaluation *at, const struct ir_expr *expr);

// `first` in the lanes in which `test` holds, and else `second`. They are vectors of `type`.
const char *vector_select(const struct evaluation *at, const struct ir_expr *test,
                          struct ir_type type, const char *first, const char *second);

// The lanes that fit a vector, given the widest type that depends on the iterator at `depth`.
int statement_lanes(const struct generator *generator, const struct statement *statement,
                    size_t depth);
