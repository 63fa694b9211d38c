// Questions about the IR that need no model, and new expressions, which share their operands.
#pragma once

#include "loops/ir/ir.h"

bool exprs_equal(const struct ir_expr *a, const struct ir_expr *b);
bool expr_is(const struct ir_expr *expr, enum ir_operator op, const char *text);

// Whether it evaluates operands after the first only under a condition.
bool expr_branches(const struct ir_expr *expr);

// Whether it divides integers by anything but a positive constant.
bool expr_may_trap(const struct ir_expr *expr);

// Null operands are left out.
struct ir_expr *expr_new(enum ir_operator op, struct ir_type type, const char *text,
                         const struct ir_expr *a, const struct ir_expr *b, const struct ir_expr *c);

// `expr` with `value` in place of its node `part`.
const struct ir_expr *expr_replace(const struct ir_expr *expr, const struct ir_expr *part,
                                   const struct ir_expr *value);

// `variables` and `is_written` are indexed as the function's variables are.
bool expr_reads_any(const struct ir_expr *expr, const bool *variables);
bool expr_reads_array(const struct ir_expr *expr);
void block_mark_written(const struct ir_block *block, bool *is_written);

// The block's one statement, if that is an assignment.
const struct ir_statement *block_only_assignment(const struct ir_block *block);

// `if (c) x = a; else x = b;` and `if (a > x) x = a;` are selections. Null for any other `if`.
const struct ir_expr *if_as_selection(const struct ir_statement *item);
