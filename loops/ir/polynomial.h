// An integer expression as a sum of terms, each a coefficient times a product of scalars.
#pragma once

#include "loops/ir/ir.h"

enum {
    IR_MAX_DEGREE = 8
};

struct ir_term {
    int64_t coefficient;
    const struct ir_variable *factors[IR_MAX_DEGREE]; // By index. A square is there twice.
    size_t degree;
};

// Starts as {0}, which is zero. No coefficient is 0, and the terms are ordered by falling degree
// and then by their factors, so equal polynomials have equal terms.
struct ir_polynomial {
    struct ir_term *terms;
    size_t count;
};

// Takes constants, integer scalars, +, -, *, << by a constant, and conversions that do not narrow.
// Unsigned arithmetic is read as if it never wrapped. On anything else, `out` is left zero.
bool ir_polynomial_of(const struct ir_expr *expr, struct ir_polynomial *out);

// These add to `sum`, and fail if a coefficient or a degree grows too large.
bool ir_polynomial_add_term(struct ir_polynomial *sum, struct ir_term term);
bool ir_polynomial_add(struct ir_polynomial *sum, const struct ir_polynomial *more, int64_t times);
bool ir_polynomial_add_product(struct ir_polynomial *sum, const struct ir_polynomial *a,
                               const struct ir_polynomial *b);

void ir_polynomial_clear(struct ir_polynomial *polynomial);
