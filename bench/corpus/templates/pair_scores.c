// The sum over D features of (a - b)^2 w, for each pair of points. A tile of ROWS points by WIDE
// vectors of VEC stays in registers, and BY_ROWS says which way the tiles follow each other.
#include "tile.h"

#define DOWN ((M + ROWS - 1) / ROWS)
#define ACROSS ((N + WIDE * VEC - 1) / (WIDE * VEC))

void pair_scores(float *restrict out, const float *restrict a, const float *restrict b,
                 const float *restrict w)
{
    for (int tile = 0; tile < DOWN * ACROSS; tile++) {
        int i = (BY_ROWS ? tile / ACROSS : tile % DOWN) * ROWS;
        int j = (BY_ROWS ? tile % ACROSS : tile / DOWN) * WIDE * VEC;
        i = i + ROWS > M ? M - ROWS : i;
        j = j + WIDE * VEC > N ? N - WIDE * VEC : j;
        vector sums[ROWS * WIDE] = {0};
        for (int d = 0; d < D; d++) {
            UNROLLED(64)
            for (int at = 0; at < ROWS * WIDE; at++) {
                vector apart =
                    *(const vector *)&b[d * N + j + at % WIDE * VEC] - a[(i + at / WIDE) * D + d];
                sums[at] += apart * apart * w[d];
            }
        }
        UNROLLED(64)
        for (int at = 0; at < ROWS * WIDE; at++) {
            *(vector *)&out[(i + at / WIDE) * N + j + at % WIDE * VEC] = sums[at];
        }
    }
}
