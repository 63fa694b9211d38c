// A polynomial of TERMS terms at N points, by Horner's rule on CHAINS vectors of VEC at a time.
// With STRIDE 2, its odd and even terms are summed apart.
#include "tile.h"

void series(float *restrict y, const float *restrict x, const float *restrict terms)
{
    for (int i = 0; i < N; i += CHAINS * VEC) {
        int first = i + CHAINS * VEC > N ? N - CHAINS * VEC : i;
        const vector *points = (const vector *)&x[first];
        vector sums[CHAINS][2] = {0};
        UNROLLED(UNROLL)
        for (int term = TERMS - STRIDE; term >= 0; term -= STRIDE) {
            UNROLLED(64)
            for (int at = 0; at < CHAINS * STRIDE; at++) {
                vector point = points[at / STRIDE];
                if (STRIDE == 2) {
                    point *= point;
                }
                vector *sum = &sums[at / STRIDE][at % STRIDE];
                *sum = *sum * point + terms[term + at % STRIDE];
            }
        }
        UNROLLED(64)
        for (int chain = 0; chain < CHAINS; chain++) {
            ((vector *)&y[first])[chain] = sums[chain][0] + sums[chain][1] * points[chain];
        }
    }
}
