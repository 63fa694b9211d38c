// An R x R filter over an N x N image. A tile of ROWS rows by WIDE vectors of VEC pixels stays in
// registers, and the image is crossed in strips of STRIP columns.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

static void blur_tile(float *out, const float *in, const float *weights)
{
    vector sums[ROWS][WIDE] = {0};
    UNROLLED(UNROLL_Y)
    for (int dy = 0; dy < R; dy++) {
        UNROLLED(UNROLL_X)
        for (int dx = 0; dx < R; dx++) {
            UNROLLED(ROWS)
            for (int i = 0; i < ROWS; i++) {
                UNROLLED(WIDE)
                for (int j = 0; j < WIDE; j++) {
                    const float *pixels = &in[(i + dy) * (N + R) + j * VEC + dx];
                    sums[i][j] += weights[dy * R + dx] * *(const vector *)pixels;
                }
            }
        }
    }
    UNROLLED(ROWS)
    for (int i = 0; i < ROWS; i++) {
        UNROLLED(WIDE)
        for (int j = 0; j < WIDE; j++) {
            *(vector *)&out[i * N + j * VEC] = sums[i][j];
        }
    }
}

void blur(float *out, const float *in, const float *weights)
{
    for (int strip = 0; strip < N; strip += STRIP) {
        for (int y = 0; y < N; y += ROWS) {
            for (int x = strip; x < strip + STRIP; x += WIDE * VEC) {
                blur_tile(&out[y * N + x], &in[y * (N + R) + x], weights);
            }
        }
    }
}
