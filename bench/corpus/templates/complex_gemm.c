// A complex matrix product, each matrix as a real plane and then an imaginary one. A tile of ROWS
// rows by WIDE vectors of VEC stays in registers.
#include "tile.h"

static inline void tile(float *restrict c, const float *restrict a, const float *restrict b)
{
    vector sums[ROWS * WIDE][2] = {0};
    UNROLLED(UNROLL)
    for (int k = 0; k < K; k++) {
        UNROLLED(64)
        for (int at = 0; at < ROWS * WIDE; at++) {
            const float *left = &a[at / WIDE * K + k];
            vector real = *(const vector *)&b[k * N + at % WIDE * VEC];
            vector imaginary = *(const vector *)&b[(K + k) * N + at % WIDE * VEC];
            sums[at][0] = sums[at][0] + left[0] * real - left[M * K] * imaginary;
            sums[at][1] = sums[at][1] + left[0] * imaginary + left[M * K] * real;
        }
    }
    UNROLLED(64)
    for (int at = 0; at < ROWS * WIDE; at++) {
        *(vector *)&c[at / WIDE * N + at % WIDE * VEC] = sums[at][0];
        *(vector *)&c[(M + at / WIDE) * N + at % WIDE * VEC] = sums[at][1];
    }
}

void complex_gemm(float *restrict c, const float *restrict a, const float *restrict b)
{
    for (int j = 0; j < N; j += WIDE * VEC) {
        for (int i = 0; i < M; i += ROWS) {
            int top = i + ROWS > M ? M - ROWS : i;
            int left = j + WIDE * VEC > N ? N - WIDE * VEC : j;
            tile(&c[top * N + left], &a[top * K], &b[left]);
        }
    }
}
