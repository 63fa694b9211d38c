// A matrix product whose rows and columns are split in three: blocks, tiles and a tile's elements.
#include "loops.h"

#define EXTENT_i2 SPLIT_I_2
#define EXTENT_j2 SPLIT_J_2

void three_levels(float *restrict c, const float *restrict a, const float *restrict b)
{
    LOOP(i0)
        LOOP(j0)
            LOOPS_2(INNER_IJ) {
                long top = AT(i) * EXTENT_i2;
                long left = AT(j) * EXTENT_j2;
                float tile[EXTENT_i2][EXTENT_j2] = {0};
                LOOP(k)
                    UNROLLED_LOOP(i2)
                        SIMD_LOOP(j2) {
                            tile[i2][j2] += a[(top + i2) * K + k] * b[k * J + left + j2];
                        }
                LOOP(i2)
                    LOOP(j2) {
                        c[(top + i2) * J + left + j2] = tile[i2][j2];
                    }
            }
}
