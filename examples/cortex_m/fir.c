// OUTPUTS  sums that are kept in registers, and share each load of a tap
// PAIRS    whether two taps are loaded as one word
// UNROLL   of the loop over the taps
#include "fir.h"

#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(count) PRAGMA(GCC unroll count)

typedef int32_t __attribute__((may_alias)) tap_pair;

static inline __attribute__((always_inline)) void accumulate(int32_t *sums, const int16_t *in,
                                                             int32_t tap)
{
    UNROLLED(OUTPUTS)
    for (int j = 0; j < OUTPUTS; j++) {
        sums[j] += tap * in[j];
    }
}

void fir(int32_t *restrict out, const int16_t *restrict in, const int16_t *restrict taps)
{
    for (int i = 0; i < SAMPLES; i += OUTPUTS) {
        int32_t sums[OUTPUTS];
        UNROLLED(OUTPUTS)
        for (int j = 0; j < OUTPUTS; j++) {
            sums[j] = 0;
        }
        UNROLLED(UNROLL)
        for (int k = 0; k < TAPS; k += 1 + PAIRS) {
#if PAIRS
            int32_t pair = *(const tap_pair *)&taps[k];
            accumulate(sums, &in[i + k], (int16_t)pair);
            accumulate(sums, &in[i + k + 1], pair >> 16);
#else
            accumulate(sums, &in[i + k], taps[k]);
#endif
        }
        UNROLLED(OUTPUTS)
        for (int j = 0; j < OUTPUTS; j++) {
            out[i + j] = sums[j];
        }
    }
}
