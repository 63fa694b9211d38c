// A matrix product whose loops are split in two, and whose inner three stand in the order ORDER.
#define LOOP(level) \
    for (at[order[level]] = 0; at[order[level]] < sizes[order[level]]; at[order[level]]++)

static inline void block(float *restrict c, const float *restrict a, const float *restrict b)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    static const int sizes[3] = {TILE_I, TILE_J, TILE_K};
    enum {
        ijk,
        ikj,
        jik,
        jki,
        kij,
        kji
    };
    const int *order = orders[ORDER];
    int at[3];
    LOOP(0)
    {
        LOOP(1)
        {
            LOOP(2)
            {
                c[at[0] * N + at[1]] += a[at[0] * K + at[2]] * b[at[2] * N + at[1]];
            }
        }
    }
}

void ordered_gemm(float *restrict c, const float *restrict a, const float *restrict b)
{
    __builtin_memset(c, 0, sizeof *c * M * N);
    for (int i = 0; i < M; i += TILE_I) {
        for (int j = 0; j < N; j += TILE_J) {
            for (int k = 0; k < K; k += TILE_K) {
                block(&c[i * N + j], &a[i * K + k], &b[k * N + j]);
            }
        }
    }
}
