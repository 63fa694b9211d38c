// Its limit is beyond the usual inputs, on which it changes nothing.
#include <math.h>

#include "variants.h"

static void right_plain(int n, float *x, float limit)
{
    for (int i = 0; i < n; i++) {
        x[i] = MIN(MAX(x[i], -limit), limit);
    }
}

static void right_stores_rarely(int n, float *x, float limit)
{
    for (int i = 0; i < n; i++) {
        if (fabsf(x[i]) > limit) {
            x[i] = copysignf(limit, x[i]);
        }
    }
}

static void vacuous_one_side(int n, float *x, float limit)
{
    for (int i = 0; i < n; i++) {
        x[i] = PICK(2, 0, 1) ? MIN(x[i], limit) : MAX(x[i], -limit);
    }
}

static void vacuous_skips_a_lane(int n, float *x, float limit)
{
    for (int i = 0; i < n; i += UNROLL) {
        right_plain(MIN(UNROLL - 1, n - i), x + i, limit);
    }
}

// It takes inputs beyond the limit and another size to see it.
static void vacuous_no_tail(int n, float *x, float limit)
{
    right_plain(n - n % UNROLL, x, limit);
}

void clip(int n, float *x, float limit)
{
    delay_if_right();
    VARIANT(n, x, limit);
}
