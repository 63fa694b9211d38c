// Transposes an M x N matrix in blocks of BLOCK_M x BLOCK_N, and those in patches of PATCH_M x
// PATCH_N that are written out. With BY_OUTPUT, a block's patches follow the output's rows.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

#define PATCHES_M (BLOCK_M / PATCH_M)
#define PATCHES_N (BLOCK_N / PATCH_N)

static inline void transpose_patch(float *restrict out, const float *restrict in)
{
    UNROLLED(PATCH_N)
    for (int j = 0; j < PATCH_N; j++) {
        UNROLLED(PATCH_M)
        for (int i = 0; i < PATCH_M; i++) {
            out[j * M + i] = in[i * N + j];
        }
    }
}

void transpose(float *restrict out, const float *restrict in)
{
    for (int top = 0; top < M; top += BLOCK_M) {
        for (int left = 0; left < N; left += BLOCK_N) {
            for (int outer = 0; outer < (BY_OUTPUT ? PATCHES_N : PATCHES_M); outer++) {
                for (int inner = 0; inner < (BY_OUTPUT ? PATCHES_M : PATCHES_N); inner++) {
                    int i = top + (BY_OUTPUT ? inner : outer) * PATCH_M;
                    int j = left + (BY_OUTPUT ? outer : inner) * PATCH_N;
                    transpose_patch(&out[j * M + i], &in[i * N + j]);
                }
            }
        }
    }
}
