// Polynomials of a kernel's sizes.
#pragma once

#include "loops/ir/polynomial.h"
#include "schema/records/shape.h"

struct ir_polynomial size_constant(int64_t value);
struct ir_polynomial size_variable(const struct ir_variable *variable);
struct ir_polynomial size_copy(const struct ir_polynomial *size);
bool size_add_constant(struct ir_polynomial *size, int64_t value);
bool size_multiply(struct ir_polynomial *size, const struct ir_polynomial *by);

size_t size_degree(const struct ir_polynomial *size);
bool size_equal(const struct ir_polynomial *a, const struct ir_polynomial *b);
bool size_uses(const struct ir_polynomial *size, const char *name);

// Takes the terms with `variable` out of `size`, and gives them divided by it.
struct ir_polynomial size_extract(struct ir_polynomial *size, const struct ir_variable *variable);

// Drops its negative terms, and says whether there were any.
bool size_round_up(struct ir_polynomial *size);

// Variables that `shape`, which may be null, lacks are about a thousand, and all differ.
double size_on(const struct ir_polynomial *size, const struct shape *shape);

// Where each variable is either 1 or large.
bool size_covers(const struct ir_polynomial *size, const struct ir_polynomial *other);

// As an expression of a spec.
NEVER_NULL char *size_text(const struct ir_polynomial *size);
