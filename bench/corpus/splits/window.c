// An R x R filter on an image of I x J, which adds to memory.
#include "loops.h"

void window(float *restrict out, const float *restrict in, const float *restrict weights)
{
    __builtin_memset(out, 0, sizeof *out * I * J);
    LOOP(i0)
        LOOP(j0)
            LOOPS_4(INNER_IJRS) {
                out[AT(i) * J + AT(j)] +=
                    in[(AT(i) + r) * (J + R) + AT(j) + s] * weights[r * R + s];
            }
}
