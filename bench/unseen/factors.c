// The step that fits a tensor's CP decomposition (MTTKRP): out[i][r] is the sum over j and k of
// tensor[i][j][k] * b[j][r] * c[k][r]. Loops i, k and r are each split in two. The outer parts and
// j go in the order OUTER, and the inner parts in the order INNER.
#define EXTENT_i0 SPLIT_I_0
#define EXTENT_i1 SPLIT_I_1
#define EXTENT_j J
#define EXTENT_k0 SPLIT_K_0
#define EXTENT_k1 SPLIT_K_1
#define EXTENT_r0 SPLIT_R_0
#define EXTENT_r1 SPLIT_R_1
#define JOIN(a, b) JOIN_WORDS(a, b)
#define JOIN_WORDS(a, b) a##b
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the variable.
#define LOOP(axis) for (long axis = 0; axis < JOIN(EXTENT_, axis); axis++)
#define EACH_BLOCK() LOOP(OUTER_0) LOOP(OUTER_1) LOOP(OUTER_2) LOOP(OUTER_3)
#define EACH_TERM() LOOP(INNER_0) LOOP(INNER_1) LOOP(INNER_2)

void factors(float *restrict out, const float *restrict tensor, const float *restrict b,
             const float *restrict c)
{
    for (long at = 0; at < I * R; at++) {
        out[at] = 0;
    }
    EACH_BLOCK()
    {
        EACH_TERM()
        {
            long i = i0 * EXTENT_i1 + i1;
            long k = k0 * EXTENT_k1 + k1;
            long r = r0 * EXTENT_r1 + r1;
            out[i * R + r] += tensor[(i * J + j) * K + k] * (b[j * R + r] * c[k * R + r]);
        }
    }
}
