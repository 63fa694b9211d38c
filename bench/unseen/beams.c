// The power of B beams at T instants. A beam is a weighted sum over A pairs of antennas, of their
// difference. A tile of BEAMS beams by WIDE vectors of instants stays in registers, with UNROLL
// pairs written out. Instants are taken in blocks of BLOCK.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

static inline void tile(float *restrict power, const float *restrict weights,
                        const float *restrict signal)
{
    vector sums[BEAMS][WIDE] = {0};
    UNROLLED(UNROLL)
    for (int a = 0; a < A; a++) {
        UNROLLED(WIDE)
        for (int v = 0; v < WIDE; v++) {
            vector difference = *(const vector *)&signal[2 * a * T + v * VEC] -
                                *(const vector *)&signal[(2 * a + 1) * T + v * VEC];
            UNROLLED(BEAMS)
            for (int b = 0; b < BEAMS; b++) {
                sums[b][v] += weights[b * A + a] * difference;
            }
        }
    }
    UNROLLED(64)
    for (int at = 0; at < BEAMS * WIDE; at++) {
        vector sum = sums[at / WIDE][at % WIDE];
        *(vector *)&power[at / WIDE * T + at % WIDE * VEC] = sum * sum;
    }
}

void beams(float *power, const float *weights, const float *signal)
{
    for (int first = 0; first < T; first += BLOCK) {
        for (int b = 0; b < B; b += BEAMS) {
            for (int t = first; t < first + BLOCK; t += WIDE * VEC) {
                tile(&power[b * T + t], &weights[b * A], &signal[t]);
            }
        }
    }
}
