// Interval arithmetic: what an operation can give, from what its operands can be.
#pragma once

#include <math.h>

#include "space/expr/node.h"

#define BOUND_UNKNOWN ((struct bound){-INFINITY, INFINITY, false, true})

static inline bool bound_is_known(const struct bound *bound)
{
    return bound->low > -INFINITY;
}

// Above 2^53 a double only approximates an integer, so the ends move out.
static inline struct bound bound_of_value(struct value value)
{
    if (!value_is_number(value)) {
        return BOUND_UNKNOWN;
    }
    double number = value_number(value);
    double slack = fabs(number) >= 0x1p53 && value_is_whole(value) ? fabs(number) * 0x1p-50 : 0;
    return (struct bound){number - slack, number + slack, value_is_whole(value), false};
}

static inline bool bound_may_be_true(const struct bound *bound)
{
    return bound->low != 0 || bound->high != 0;
}

static inline bool bound_may_be_false(const struct bound *bound)
{
    return bound->low <= 0 && bound->high >= 0;
}

struct bound bound_hull(const struct bound *a, const struct bound *b);

// Any operation of two operands, `and` and `or` included.
struct bound bound_apply(enum operation op, const struct bound *a, const struct bound *b);
struct bound bound_not(const struct bound *a);
struct bound bound_choose(const struct bound *condition, const struct bound *a,
                          const struct bound *b);

struct bound bound_min(const struct bound *a, const struct bound *b);
struct bound bound_max(const struct bound *a, const struct bound *b);
struct bound bound_abs(const struct bound *a, const struct bound *same);
