// The Manhattan distance from each of I points to each of J, in K dimensions.
#include "loops.h"

void manhattan(float *restrict out, const float *restrict a, const float *restrict b)
{
    LOOP(i0)
        LOOP(j0) {
            float tile[EXTENT_i1][EXTENT_j1] = {0};
            LOOP(k0)
                LOOPS_3(INNER_IJK) {
                    tile[i1][j1] += __builtin_fabsf(a[AT(i) * K + AT(k)] - b[AT(k) * J + AT(j)]);
                }
            LOOP(i1)
                LOOP(j1) {
                    out[AT(i) * J + AT(j)] = tile[i1][j1];
                }
        }
}
