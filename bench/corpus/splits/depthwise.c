// An R x R filter for each of K channels, which are innermost, on an image of I x J.
#include "loops.h"

void depthwise(float *restrict out, const float *restrict in, const float *restrict weights)
{
    LOOPS_3(OUTER_IJK) {
        float tile[EXTENT_i1][EXTENT_j1][EXTENT_k1] = {0};
        LOOP(r)
            LOOP(s)
                LOOP(i1)
                    LOOP(j1)
                        SIMD_LOOP(k1) {
                            tile[i1][j1][k1] +=
                                in[((AT(i) + r) * (J + R) + AT(j) + s) * K + AT(k)] *
                                weights[(r * R + s) * K + AT(k)];
                        }
        LOOP(i1)
            LOOP(j1)
                SIMD_LOOP(k1) {
                    out[(AT(i) * J + AT(j)) * K + AT(k)] = tile[i1][j1][k1];
                }
    }
}
