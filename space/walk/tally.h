// Counts of any size.
#pragma once

#include <stdint.h>

#include "base/alloc.h"

// Starts as {0}, which is zero.
struct tally {
    uint32_t *digits; // In base 10^9, least first.
    size_t count;
};

struct tally tally_of(uint64_t number);
void tally_add_product(struct tally *sum, const struct tally *a, const struct tally *b);

// Clears `factor`.
void tally_multiply(struct tally *product, struct tally factor);

// In decimal. Clears the tally.
NEVER_NULL char *tally_take_text(struct tally *tally);
void tally_clear(struct tally *tally);
