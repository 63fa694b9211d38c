// Small polynomials in named variables, for the sizes of a kernel's buffers.
#pragma once

#include "schema/records/shape.h"
#include "space/spec/tokens.h"

enum {
    MOST_TERMS = 24,
    HIGHEST_DEGREE = 6,
};

struct monomial {
    double coefficient;
    const struct c_token *factors[HIGHEST_DEGREE];
    size_t degree;
};

// {0} is unknown, as is whatever comes of an unknown one or outgrows the limits.
struct polynomial {
    bool known;
    struct monomial terms[MOST_TERMS];
    size_t count;
};

struct polynomial polynomial_constant(double value);
struct polynomial polynomial_variable(const struct c_token *name);

// sum += scale * other
void polynomial_add(struct polynomial *sum, const struct polynomial *other, double scale);
void polynomial_add_constant(struct polynomial *sum, double value);
void polynomial_multiply(struct polynomial *product, const struct polynomial *other);

// Drops the negative terms and the lower ones that they outweigh, so N*N - N + 1 becomes N*N.
// True if it had none.
bool polynomial_round_up(struct polynomial *polynomial);

// Its value with every variable at `x`.
double polynomial_at(const struct polynomial *polynomial, double x);

// Its value on a shape. NaN if that lacks one of its variables.
double polynomial_on(const struct polynomial *polynomial, const struct shape *shape);

size_t polynomial_degree(const struct polynomial *polynomial);
bool polynomial_uses(const struct polynomial *polynomial, const char *name);

// As a spec's expression. Its terms must be positive.
NEVER_NULL char *polynomial_text(const struct polynomial *polynomial);
