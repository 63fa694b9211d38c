// The largest values of a kernel's subscripts, in terms of its sizes. These are estimates: each
// tile is taken to divide its loop.
#pragma once

#include "loops/ir/polynomial.h"
#include "loops/parse/reader.h"

struct loop_counter {
    const struct ir_variable *variable;
    struct ir_polynomial low;
    struct ir_polynomial high;
    struct ir_polynomial step;
    struct ir_polynomial guard; // Another upper bound, from an `if`.
    bool has_guard;
    bool is_exact;
};

// The loops around a statement, outermost first.
struct loop_scope {
    struct c_reader *reader;
    struct loop_counter *counters;
    size_t count;
    struct ir_polynomial index_limit; // What the elements of an array of indices stay below,
    bool *holds_indices;              // and which parameters have been found to be such.
    size_t parameter_count;
    bool is_in_guard; // Elements that a condition compares are data, and no indices.
    bool is_exact;    // Cleared by each function here that has to round up.
};

// Of the counters and sizes.
bool scope_polynomial(struct loop_scope *scope, const struct ir_expr *expr,
                      struct ir_polynomial *out);
bool scope_read(struct loop_scope *scope, const struct c_node *node, struct ir_polynomial *out);

// Replaces the counters. Fails unless only sizes are then left.
bool scope_maximize(struct loop_scope *scope, struct ir_polynomial *polynomial);

// The innermost of them that it names, or null.
struct loop_counter *scope_counter_in(const struct loop_scope *scope,
                                      const struct ir_polynomial *polynomial);

// Of `a < b` and its like: what is at least 0 while that holds.
bool scope_slack(struct loop_scope *scope, const struct c_node *comparison,
                 struct ir_polynomial *out);

// Adds the loop's counter, if it has one.
bool scope_enter(struct loop_scope *scope, const struct c_node *loop);
void scope_leave(struct loop_scope *scope);
