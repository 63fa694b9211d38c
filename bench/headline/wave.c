// The star-shaped 25-point stencil of seismic imaging, on a cube of side N with a halo of 4. It is
// crossed in columns of BLOCK_Y rows by BLOCK_X points. One step makes a vector of VEC points in
// each of JAM_Y rows of JAM_Z planes, which share their loads.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

#define ROW (N + 8)
#define PLANE (ROW * ROW)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

static inline vector pair(const float *point, int offset)
{
    return *(const vector *)&point[offset] + *(const vector *)&point[-offset];
}

static inline void step(float *restrict out, const float *restrict in,
                        const float *restrict weights)
{
    UNROLLED(64)
    for (int at = 0; at < JAM_Z * JAM_Y; at++) {
        const float *point = &in[at / JAM_Y * PLANE + at % JAM_Y * ROW];
        vector sum = weights[0] * *(const vector *)point;
        UNROLLED(4)
        for (int r = 1; r <= 4; r++) {
            sum += weights[r] * (pair(point, r) + pair(point, r * ROW) + pair(point, r * PLANE));
        }
        *(vector *)&out[(at / JAM_Y * N + at % JAM_Y) * N] = sum;
    }
}

static void column(float *restrict out, const float *restrict in, const float *restrict weights)
{
    for (int z = 0; z < N; z += JAM_Z) {
        for (int y = 0; y < BLOCK_Y; y += JAM_Y) {
            for (int x = 0; x < BLOCK_X; x += VEC) {
                step(&out[(z * N + y) * N + x], &in[z * PLANE + y * ROW + x], weights);
            }
        }
    }
}

void wave(float *out, const float *in, const float *weights)
{
    for (int y = 0; y < N; y += BLOCK_Y) {
        for (int x = 0; x < N; x += BLOCK_X) {
            column(&out[y * N + x], &in[4 * PLANE + (y + 4) * ROW + x + 4], weights);
        }
    }
}
