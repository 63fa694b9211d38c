// softmax(Q Kt / 8) V for N tokens of D features, with K already transposed. ROWS queries at a time
// pass over BLOCK keys, of which the scores of WIDE vectors of VEC are made at a time, and DEEP
// vectors of the output. The scores are small enough to need no running maximum.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

// exp(x / 8), as the 16th power of a short series.
static inline vector weight_of(vector x)
{
    x *= 1.0F / 128;
    vector power = 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24))));
    for (int i = 0; i < 4; i++) {
        power *= power;
    }
    return power;
}

static void weigh_keys(float weights[ROWS][BLOCK], float *totals, const float *q, const float *kt)
{
    vector sums[ROWS] = {0};
    for (int key = 0; key < BLOCK; key += WIDE * VEC) {
        vector scores[ROWS][WIDE] = {0};
        UNROLLED(UNROLL)
        for (int d = 0; d < D; d++) {
            UNROLLED(32)
            for (int at = 0; at < ROWS * WIDE; at++) {
                const float *keys = &kt[d * N + key + at % WIDE * VEC];
                scores[at / WIDE][at % WIDE] += q[at / WIDE * D + d] * *(const vector *)keys;
            }
        }
        UNROLLED(32)
        for (int at = 0; at < ROWS * WIDE; at++) {
            vector weight = weight_of(scores[at / WIDE][at % WIDE]);
            *(vector *)&weights[at / WIDE][key + at % WIDE * VEC] = weight;
            sums[at / WIDE] += weight;
        }
    }
    for (int at = 0; at < ROWS * VEC; at++) {
        totals[at / VEC] += sums[at / VEC][at % VEC];
    }
}

static void mix_values(float *out, float weights[ROWS][BLOCK], const float *v)
{
    for (int d = 0; d < D; d += DEEP * VEC) {
        vector sums[ROWS][DEEP] = {0};
        UNROLLED(UNROLL)
        for (int key = 0; key < BLOCK; key++) {
            UNROLLED(32)
            for (int at = 0; at < ROWS * DEEP; at++) {
                const float *values = &v[key * D + d + at % DEEP * VEC];
                sums[at / DEEP][at % DEEP] += weights[at / DEEP][key] * *(const vector *)values;
            }
        }
        UNROLLED(32)
        for (int at = 0; at < ROWS * DEEP; at++) {
            *(vector *)&out[at / DEEP * D + d + at % DEEP * VEC] += sums[at / DEEP][at % DEEP];
        }
    }
}

void attention(float *out, const float *q, const float *kt, const float *v)
{
    _Alignas(64) float weights[ROWS][BLOCK];
    float totals[N] = {0};
    __builtin_memset(out, 0, sizeof(float) * N * D);
    for (int key = 0; key < N; key += BLOCK) {
        for (int row = 0; row < N; row += ROWS) {
            weigh_keys(weights, &totals[row], &q[row * D], &kt[key]);
            mix_values(&out[row * D], weights, &v[key * D]);
        }
    }
    for (int at = 0; at < N * D; at++) {
        out[at] /= totals[at / D];
    }
}
