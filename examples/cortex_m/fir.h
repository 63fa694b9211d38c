// A 16-bit FIR filter: out[i] is the sum of taps[k] * in[i + k].
#pragma once

#include <stdint.h>

enum {
    TAPS = 32,
    SAMPLES = 256,
};

// `in` has SAMPLES + TAPS elements. `taps` is aligned to four bytes.
void fir(int32_t *restrict out, const int16_t *restrict in, const int16_t *restrict taps);
