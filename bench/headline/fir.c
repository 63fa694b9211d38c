// A filter of TAPS taps over N samples. SUMS vectors of VEC outputs are made at a time, over CHUNK
// taps, of which UNROLL are written out.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

void fir(float *y, const float *x, const float *taps)
{
    for (int first = 0; first < TAPS; first += CHUNK) {
        int i = 0;
        for (; i + SUMS * VEC <= N; i += SUMS * VEC) {
            vector sums[SUMS] = {0};
            UNROLLED(UNROLL)
            for (int t = first; t < first + CHUNK; t++) {
                UNROLLED(SUMS)
                for (int s = 0; s < SUMS; s++) {
                    sums[s] += taps[t] * *(const vector *)&x[i + s * VEC + t];
                }
            }
            UNROLLED(SUMS)
            for (int s = 0; s < SUMS; s++) {
                vector *out = (vector *)&y[i + s * VEC];
                if (first) {
                    sums[s] += *out;
                }
                *out = sums[s];
            }
        }
        for (; i < N; i++) {
            float sum = first ? y[i] : 0;
            for (int t = first; t < first + CHUNK; t++) {
                sum += taps[t] * x[i + t];
            }
            y[i] = sum;
        }
    }
}
