// Counts of any size.
#pragma once

#include <stdint.h>

#include "base/alloc.h"

// Starts as {0}, which is zero.
struct bignum {
    uint32_t *digits; // In base 10^9, least first.
    size_t count;
};

struct bignum bignum_of(uint64_t number);
void bignum_add_product(struct bignum *sum, const struct bignum *a, const struct bignum *b);

// Clears `factor`.
void bignum_multiply(struct bignum *product, struct bignum factor);

// In decimal. Clears the bignum.
NEVER_NULL char *bignum_take_text(struct bignum *bignum);
void bignum_clear(struct bignum *bignum);
