// A cascade of S recursive filters of second order, on C channels of T samples. WIDE vectors of
// channels advance together, through FUSED filters at a time, with UNROLL samples written out.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

// The feedback is scaled so that any coefficients from -1 to 1 give a stable filter.
static inline void pass(float *out, const float *in, const float *restrict coefficients)
{
    vector near[FUSED][WIDE] = {0};
    vector far[FUSED][WIDE] = {0};
    UNROLLED(UNROLL)
    for (int t = 0; t < T; t++) {
        UNROLLED(WIDE)
        for (int v = 0; v < WIDE; v++) {
            vector x = *(const vector *)&in[t * C + v * VEC];
            UNROLLED(FUSED)
            for (int s = 0; s < FUSED; s++) {
                x += 0.25f * coefficients[2 * s + 1] * far[s][v];
                x += 0.25f * coefficients[2 * s] * near[s][v];
                far[s][v] = near[s][v];
                near[s][v] = x;
            }
            *(vector *)&out[t * C + v * VEC] = x;
        }
    }
}

void biquads(float *out, const float *in, const float *coefficients)
{
    for (int c = 0; c < C; c += WIDE * VEC) {
        for (int s = 0; s < S; s += FUSED) {
            pass(&out[c], s ? &out[c] : &in[c], &coefficients[2 * s]);
        }
    }
}
