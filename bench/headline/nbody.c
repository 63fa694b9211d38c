// The mean pull on each of N bodies, whose x, y, z and masses are the four rows of `bodies`. GROUP
// vectors of VEC bodies at a time meet TILE others, of which UNROLL are written out. With NEWTON,
// the inverse square root is refined from a guess, and the divider is not used.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));
typedef int bits __attribute__((vector_size(VEC * sizeof(int))));

static inline vector inverse_root(vector x)
{
#if NEWTON
    vector root = (vector)(0x5f3759df - ((bits)x >> 1));
    UNROLLED(3)
    for (int step = 0; step < 3; step++) {
        root *= 1.5F - 0.5F * x * root * root;
    }
    return root;
#else
    for (int lane = 0; lane < VEC; lane++) {
        x[lane] = __builtin_sqrtf(x[lane]);
    }
    return 1 / x;
#endif
}

static inline void attract(float *pull, const float *bodies, const float *others)
{
    vector sums[GROUP][3] = {0};
    UNROLLED(UNROLL)
    for (int j = 0; j < TILE; j++) {
        UNROLLED(GROUP)
        for (int g = 0; g < GROUP; g++) {
            vector x = others[j] - *(const vector *)&bodies[g * VEC];
            vector y = others[N + j] - *(const vector *)&bodies[N + g * VEC];
            vector z = others[2 * N + j] - *(const vector *)&bodies[2 * N + g * VEC];
            vector nearness = inverse_root(x * x + y * y + z * z + 0.01F);
            vector force = others[3 * N + j] * nearness * nearness * nearness;
            sums[g][0] += force * x;
            sums[g][1] += force * y;
            sums[g][2] += force * z;
        }
    }
    UNROLLED(24)
    for (int at = 0; at < 3 * GROUP; at++) {
        *(vector *)&pull[at % 3 * N + at / 3 * VEC] += sums[at / 3][at % 3] * (1.0F / N);
    }
}

void nbody(float *pull, const float *bodies)
{
    __builtin_memset(pull, 0, sizeof(float) * 3 * N);
    for (int j = 0; j < N; j += TILE) {
        for (int i = 0; i < N; i += GROUP * VEC) {
            attract(&pull[i], &bodies[i], &bodies[j]);
        }
    }
}
