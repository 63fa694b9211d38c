// One step of shortest paths: a matrix product with min for the sum, and a sum for the product.
#include "loops.h"

void min_plus(int *restrict c, const int *restrict a, const int *restrict b)
{
    for (long at = 0; at < (long)I * J; at++) {
        c[at] = 1 << 30;
    }
    LOOPS_3(OUTER_IJ_SUM)
        LOOPS_2(INNER_IJ) {
            int through = a[AT(i) * K + k] + b[k * J + AT(j)];
            int *known = &c[AT(i) * J + AT(j)];
            *known = through < *known ? through : *known;
        }
}
