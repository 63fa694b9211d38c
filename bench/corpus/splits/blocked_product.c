// A matrix product that adds to memory, with all three loops split.
#include "loops.h"

void blocked_product(float *restrict c, const float *restrict a, const float *restrict b)
{
    __builtin_memset(c, 0, sizeof *c * I * J);
    LOOP(i0)
        LOOP(j0)
            LOOP(k0)
                LOOPS_3(INNER_IJK) {
                    c[AT(i) * J + AT(j)] += a[AT(i) * K + AT(k)] * b[AT(k) * J + AT(j)];
                }
}
