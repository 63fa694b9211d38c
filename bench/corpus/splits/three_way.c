// Rebuilds an I x K x J tensor from three factors of rank R.
#include "loops.h"

void three_way(float *restrict out, const float *restrict a, const float *restrict b,
               const float *restrict c)
{
    LOOPS_3(OUTER_IJK) {
        float tile[EXTENT_i1][EXTENT_k1][EXTENT_j1] = {0};
        LOOP(r)
            UNROLLED_LOOP(i1)
                UNROLLED_LOOP(k1)
                    SIMD_LOOP(j1) {
                        tile[i1][k1][j1] +=
                            a[AT(i) * R + r] * (b[AT(k) * R + r] * c[r * J + AT(j)]);
                    }
        LOOP(i1)
            LOOP(k1)
                SIMD_LOOP(j1) {
                    out[(AT(i) * K + AT(k)) * J + AT(j)] = tile[i1][k1][j1];
                }
    }
}
