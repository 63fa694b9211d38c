// Python's functions on numbers that take more than a line.
#pragma once

#include "space/expr/value.h"

// round(number, digits).
struct value value_round_to(struct value number, struct value digits);

// math.gcd() and math.lcm().
struct value value_gcd(const struct value *numbers, size_t count);
struct value value_lcm(const struct value *numbers, size_t count);
