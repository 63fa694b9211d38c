// Makes expressions as C types them, and folds constants. Each function takes over its operands,
// and gives null if one is null.
#pragma once

#include <clang-c/Index.h>

#include "loops/ir/ir.h"

#define IR_INT ((struct ir_type){IR_SIGNED, 4})

struct ir_type compose_type(CXType type);

// Wraps `value` into the type.
NEVER_NULL struct ir_expr *compose_integer(struct ir_type type, int64_t value);
NEVER_NULL struct ir_expr *compose_real(struct ir_type type, double value);

// What clang takes the expression to be, or null.
struct ir_expr *compose_evaluated(CXCursor expression);

// With no subscripts yet.
NEVER_NULL struct ir_expr *compose_access(const struct ir_variable *variable);
struct ir_expr *compose_convert(struct ir_type type, struct ir_expr *operand);
struct ir_expr *compose_unary(const char *op, struct ir_expr *operand);
struct ir_expr *compose_binary(const char *op, struct ir_expr *left, struct ir_expr *right);
struct ir_expr *compose_conditional(struct ir_expr *condition, struct ir_expr *then,
                                    struct ir_expr *otherwise);

// Adds an operand to `expr`.
struct ir_expr *compose_with(struct ir_expr *expr, struct ir_expr *operand);
