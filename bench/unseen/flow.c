// The cost volume of optical flow: for each pixel and each of S shifts of 4 pixels, the product of
// two images' features, summed over C channels. A tile of SHIFTS shifts by WIDE vectors of pixels
// stays in registers. With SHIFTS_OUTSIDE, a group of shifts goes along the whole row.
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));

static inline void tile(float *restrict cost, const float *restrict left,
                        const float *restrict right)
{
    vector sums[SHIFTS][WIDE] = {0};
    UNROLLED(UNROLL)
    for (int c = 0; c < C; c++) {
        UNROLLED(64)
        for (int at = 0; at < WIDE * SHIFTS; at++) {
            int v = at / SHIFTS;
            int s = at % SHIFTS;
            sums[s][v] += *(const vector *)&left[c * W + v * VEC] *
                          *(const vector *)&right[c * (W + 4 * S) + v * VEC + 4 * s];
        }
    }
    UNROLLED(64)
    for (int at = 0; at < SHIFTS * WIDE; at++) {
        *(vector *)&cost[at / WIDE * W + at % WIDE * VEC] = sums[at / WIDE][at % WIDE];
    }
}

void flow(float *cost, const float *left, const float *right)
{
    const int columns = W / (WIDE * VEC);
    const int groups = S / SHIFTS;
    for (int y = 0; y < H; y++) {
        for (int at = 0; at < columns * groups; at++) {
            int x = (SHIFTS_OUTSIDE ? at % columns : at / groups) * WIDE * VEC;
            int s = (SHIFTS_OUTSIDE ? at / columns : at % groups) * SHIFTS;
            tile(&cost[(y * S + s) * W + x], &left[y * C * W + x],
                 &right[y * C * (W + 4 * S) + x + 4 * s]);
        }
    }
}
