// A convolution whose loop nest is made by its knobs. docs/schedules.md explains the pattern.
//
// Shape: the output is H x W x K, the input has C channels and is already padded, and each filter
// is R x R and moves by STRIDE.
//
// Each of the four long axes is split into levels, and y = (y0 * ROWS_1 + y1) * ROWS_2 + y2:
//
//   OUTER order    y0 x0 k0 c0   blocks
//   fixed order    y1 x1 k1      tiles in a block
//   REDUCE order   r s c1        the sum
//   INNER order    y2 x2 k2      one tile, which should fit in registers; annotated by HINT

#define EXTENT_y0 ROWS_0
#define EXTENT_y1 ROWS_1
#define EXTENT_y2 ROWS_2
#define EXTENT_x0 COLUMNS_0
#define EXTENT_x1 COLUMNS_1
#define EXTENT_x2 COLUMNS_2
#define EXTENT_k0 FILTERS_0
#define EXTENT_k1 FILTERS_1
#define EXTENT_k2 FILTERS_2
#define EXTENT_c0 CHANNELS_0
#define EXTENT_c1 CHANNELS_1
#define EXTENT_r R
#define EXTENT_s R

#define HINT_y2 HINT_0
#define HINT_x2 HINT_1
#define HINT_k2 HINT_2

#define PRAGMA_none
#define PRAGMA_unroll _Pragma("GCC unroll 64")
#define PRAGMA_vectorize _Pragma("omp simd")

// JOIN expands its arguments first, so LOOP(OUTER_0) can become a loop over k0.
#define JOIN(a, b) JOIN_WORDS(a, b)
#define JOIN_WORDS(a, b) a##b
// NOLINTNEXTLINE(bugprone-macro-parentheses): `axis` is a name.
#define LOOP(axis) for (long axis = 0; axis < JOIN(EXTENT_, axis); axis++)
#define HINTED_LOOP(axis) JOIN(PRAGMA_, JOIN(HINT_, axis)) LOOP(axis)

#define EACH_BLOCK() LOOP(OUTER_0) LOOP(OUTER_1) LOOP(OUTER_2) LOOP(OUTER_3)
#define EACH_TILE() LOOP(y1) LOOP(x1) LOOP(k1)
#define EACH_TERM() LOOP(REDUCE_0) LOOP(REDUCE_1) LOOP(REDUCE_2)
#define EACH_ELEMENT() HINTED_LOOP(INNER_0) HINTED_LOOP(INNER_1) HINTED_LOOP(INNER_2)

#define PADDED_W ((W - 1) * STRIDE + R)

// Adds CHANNELS_1 channels to the tile at `out`.
static inline void update_tile(float *restrict out, const float *restrict in,
                               const float *restrict weights, int is_first)
{
    float tile[ROWS_2][COLUMNS_2][FILTERS_2];
    EACH_ELEMENT() {
        tile[y2][x2][k2] = is_first ? 0 : out[(y2 * W + x2) * K + k2];
    }
    EACH_TERM() {
        EACH_ELEMENT() {
            tile[y2][x2][k2] += in[((y2 * STRIDE + r) * PADDED_W + x2 * STRIDE + s) * C + c1] *
                                weights[((r * R + s) * C + c1) * K + k2];
        }
    }
    EACH_ELEMENT() {
        out[(y2 * W + x2) * K + k2] = tile[y2][x2][k2];
    }
}

void conv2d(float *out, const float *in, const float *weights)
{
    EACH_BLOCK() {
        EACH_TILE() {
            long y = (y0 * ROWS_1 + y1) * ROWS_2;
            long x = (x0 * COLUMNS_1 + x1) * COLUMNS_2;
            long k = (k0 * FILTERS_1 + k1) * FILTERS_2;
            long c = c0 * CHANNELS_1;
            update_tile(&out[(y * W + x) * K + k], &in[(y * PADDED_W + x) * STRIDE * C + c],
                        &weights[c * K + k], c0 == 0);
        }
    }
}
