// A matrix product that sums each tile in a local array.
#include "loops.h"

void cached_product(float *restrict c, const float *restrict a, const float *restrict b)
{
    LOOPS_2(OUTER_IJ) {
        float tile[EXTENT_i1][EXTENT_j1] = {0};
        LOOP(k0)
            UNROLLED_LOOP(k1)
                UNROLLED_LOOP(i1)
                    SIMD_LOOP(j1) {
                        tile[i1][j1] += a[AT(i) * K + AT(k)] * b[AT(k) * J + AT(j)];
                    }
        LOOP(i1)
            LOOP(j1) {
                c[AT(i) * J + AT(j)] = tile[i1][j1];
            }
    }
}
