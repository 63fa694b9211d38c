// C = A B, for row-major matrices of any size. The tuner defines these macros:
//
//   M, N, K   the shape: C is M x N, and A is M x K
//   VEC       floats in a vector
//   MR, NV    the tile of C that stays in registers: MR rows of NV vectors
//   KC, NC    the block of B that stays in cache: KC rows and NC columns
//   UNROLL    steps of the innermost loop that are written out

#define NR (NV * VEC)               // Columns in a tile.
#define PANELS ((NC + NR - 1) / NR) // Tiles across a block.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define PRAGMA(text) _Pragma(#text)
#define UNROLLED(times) PRAGMA(GCC unroll times)

#if VEC == 1
typedef float vector;
#else
// gcc and clang map this type to the processor's own vectors. It may stand at any float's address.
typedef float vector __attribute__((vector_size(VEC * sizeof(float)), aligned(4), may_alias));
#endif

// Copies `width` columns of B into a contiguous panel, and pads its rows with zeros.
static void pack_b(float panel[KC][NR], const float *b, int depth, int width)
{
    for (int k = 0; k < depth; k++) {
        if (width == NR) {
            __builtin_memcpy(panel[k], &b[(long)k * N], sizeof panel[k]);
        } else {
            __builtin_memset(panel[k], 0, sizeof panel[k]);
            __builtin_memcpy(panel[k], &b[(long)k * N], width * sizeof(float));
        }
    }
}

// Copies `height` rows of A, and pads them with rows of zeros.
static void pack_a(float rows[MR][KC], const float *a, int depth, int height)
{
    for (int i = 0; i < MR; i++) {
        if (i < height) {
            __builtin_memcpy(rows[i], &a[(long)i * K], depth * sizeof(float));
        } else {
            __builtin_memset(rows[i], 0, depth * sizeof(float));
        }
    }
}

// Nearly all of the time goes here. Each step loads MR + NV values for MR * NV multiply-adds.
__attribute__((noinline)) static void multiply_tile(float *c, long stride, int add_to_c,
                                                    float rows[MR][KC], float panel[KC][NR],
                                                    int depth)
{
    vector sums[MR][NV] = {0};
    UNROLLED(UNROLL)
    for (long k = 0; k < depth; k++) {
        UNROLLED(MR)
        for (int i = 0; i < MR; i++) {
            UNROLLED(NV)
            for (int j = 0; j < NV; j++) {
                sums[i][j] += rows[i][k] * *(const vector *)&panel[k][j * VEC];
            }
        }
    }
    UNROLLED(MR)
    for (int i = 0; i < MR; i++) {
        UNROLLED(NV)
        for (int j = 0; j < NV; j++) {
            vector *out = (vector *)&c[i * stride + j * VEC];
            if (add_to_c) {
                sums[i][j] += *out;
            }
            *out = sums[i][j];
        }
    }
}

// Stores the part of a tile that lies inside C.
static void store_edge(float *c, int add_to_c, float tile[MR][NR], int height, int width)
{
    for (int i = 0; i < height; i++, c += N) {
        for (int j = 0; j < width; j++) {
            c[j] = add_to_c ? c[j] + tile[i][j] : tile[i][j];
        }
    }
}

// Multiplies `depth` columns of A by a block of B that is `width` columns wide.
static void multiply_block(float *c, int add_to_c, const float *a, const float *b, int depth,
                           int width)
{
    _Alignas(64) float panels[PANELS][KC][NR];
    _Alignas(64) float rows[MR][KC];
    _Alignas(64) float edge[MR][NR];
    for (int j = 0; j < width; j += NR) {
        pack_b(panels[j / NR], &b[j], depth, MIN(NR, width - j));
    }
    for (long i = 0; i < M; i += MR) {
        pack_a(rows, &a[i * K], depth, MIN(MR, M - i));
        for (int j = 0; j < width; j += NR) {
            float *tile = &c[i * N + j];
            if (i + MR <= M && j + NR <= width) {
                multiply_tile(tile, N, add_to_c, rows, panels[j / NR], depth);
            } else {
                multiply_tile(edge[0], NR, 0, rows, panels[j / NR], depth);
                store_edge(tile, add_to_c, edge, MIN(MR, M - i), MIN(NR, width - j));
            }
        }
    }
}

void sgemm(float *c, const float *a, const float *b)
{
    for (long j = 0; j < N; j += NC) {
        for (long k = 0; k < K; k += KC) {
            multiply_block(&c[j], k > 0, &a[k], &b[k * N + j], MIN(KC, K - k), MIN(NC, N - j));
        }
    }
}
