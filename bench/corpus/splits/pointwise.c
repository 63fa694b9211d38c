// A 1 x 1 convolution from R channels to J, with a bias and a ReLU, on an image of I x K.
#include "loops.h"

void pointwise(float *restrict out, const float *restrict in, const float *restrict weights,
               const float *restrict bias)
{
    LOOPS_3(OUTER_IJK) {
        float tile[EXTENT_i1][EXTENT_k1][EXTENT_j1] = {0};
        LOOP(r)
            LOOPS_2(INNER_IK)
                SIMD_LOOP(j1) {
                    tile[i1][k1][j1] += in[(AT(i) * K + AT(k)) * R + r] * weights[r * J + AT(j)];
                }
        LOOP(i1)
            LOOP(k1)
                SIMD_LOOP(j1) {
                    float sum = tile[i1][k1][j1] + bias[AT(j)];
                    out[(AT(i) * K + AT(k)) * J + AT(j)] = sum > 0 ? sum : 0;
                }
    }
}
