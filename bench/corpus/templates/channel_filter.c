// A filter of R taps along time, on each of C channels. STEPS times by WIDE vectors of VEC channels
// are made at once, and share their loads.
#include "tile.h"

void channel_filter(float *restrict out, const float *restrict in, const float *restrict taps)
{
    for (int c = 0; c < C; c += WIDE * VEC) {
        for (int t = 0; t < T; t += STEPS) {
            int left = c + WIDE * VEC > C ? C - WIDE * VEC : c;
            int first = (t + STEPS > T ? T - STEPS : t) * C + left;
            vector sums[STEPS * WIDE] = {0};
            UNROLLED(UNROLL)
            for (int r = 0; r < R; r++) {
                UNROLLED(64)
                for (int at = 0; at < STEPS * WIDE; at++) {
                    int offset = r * C + at % WIDE * VEC;
                    sums[at] += *(const vector *)&taps[left + offset] *
                                *(const vector *)&in[first + at / WIDE * C + offset];
                }
            }
            UNROLLED(64)
            for (int at = 0; at < STEPS * WIDE; at++) {
                *(vector *)&out[first + at / WIDE * C + at % WIDE * VEC] = sums[at];
            }
        }
    }
}
