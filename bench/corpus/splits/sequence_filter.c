// I filters of R taps over K channels of J samples, with the samples innermost.
#include "loops.h"

void sequence_filter(float *restrict out, const float *restrict in, const float *restrict weights)
{
    LOOPS_2(OUTER_IJ) {
        float tile[EXTENT_i1][EXTENT_j1] = {0};
        LOOPS_2(REDUCE)
            LOOPS_2(INNER_IJ) {
                tile[i1][j1] += in[k * (J + R) + AT(j) + r] * weights[(AT(i) * K + k) * R + r];
            }
        LOOP(i1)
            LOOP(j1) {
                out[AT(i) * J + AT(j)] = tile[i1][j1];
            }
    }
}
