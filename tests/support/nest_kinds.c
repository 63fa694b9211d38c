#include "tests/support/nest_kinds.h"

#define FOR(name, low, high) "for (int " #name " = " #low "; " #name " < " #high "; " #name "++) "

const struct kind kinds[] = {
    // A product through a scalar, on flat arrays, with an epilogue.
    {{"float",
      FOR(i, 0, n)
          FOR(j, 0, m) "{ s = 0;" FOR(k, 0, p) "s += 3 * F[i * w + k] * E[k][j];"
                                               "s += z[j]; C[i * w + j] = s > 0 ? s : 0; }",
      1e-4, false},
     "registers_i_by_j",
     "E_packed"},
    // One whose operands are temporaries.
    {{"double",
      FOR(i, 0, n)
          FOR(k, 0, p) "{ T a = E[i][k];" FOR(j, 0, m) "{ T d = a - E[j][k]; A[i][j] += d * d; } }",
      0, true},
     "registers_i_by_j",
     "E_packed"},
    // A triangle that is updated in place.
    {{"unsigned",
      FOR(i, 0, n) FOR(j, 0, m) "{" FOR(k, i + 1, n) "A[i][j] += E[k][i] * A[k][j];"
                                                     "A[i][j] *= 3; }",
      0, false},
     "registers_i_by_j",
     "A_packed"},
    // A recurrence whose operands are its own results, on both sides of the diagonal.
    {{"unsigned long",
      FOR(i, 0, n) "{" FOR(j, 0, i) "{ s = A[i][j];" FOR(
          k, 0, j) "s -= A[i][k] * A[k][j];"
                   "A[i][j] = s ^ A[j][j]; }" FOR(j, i, n)
                       FOR(k, 0, i) "A[i][j] -= A[i][k] * A[k][j]; }",
      0, false},
     "registers_i_by_j",
     "packed_to"},
    // The same from the bottom up.
    {{"unsigned",
      "for (int i = n - 1; i >= 0; i--)" FOR(j, 0, m) "{" FOR(
          k, i + 1, n) "A[i][j] -= E[i][k] * A[k][j]; A[i][j] >>= 1; }",
      0, false},
     "registers_i_by_j",
     "packed_to"},
    // A convolution with padding.
    {{"int",
      FOR(i, 0, n) FOR(j, 0, m) FOR(k, 0, 5) "if (j + k - 2 >= 0 && j + k - 2 < m)"
                                             "A[i][j] += E[i][k] * z[j + k - 2];",
      0, false},
     "registers_j_by_i",
     "E_packed"},
    // Rows too short for vectors, which are joined.
    {{"short",
      FOR(i, 0, n) FOR(j, 0, 7) FOR(l, 0, 6) "{ s = 0;" FOR(
          k, 0, p) "s += E[i][k] * F[(k + l) * 160 + j]; A[i][8 * j + l] = s; }",
      0, false},
     "registers_i_by_j_l",
     "F_packed"},
    // An array that each iteration uses as scratch space, and that the caller sees.
    {{"int",
      FOR(i, 0, n) "{" FOR(j, 0, m) "{ x[j] = 0;" FOR(k, 0, m) "x[j] += A[i][k] * E[k][j]; }" FOR(
          j, 0, m) "A[i][j] = x[j]; }",
      0, true},
     "registers_i_by_j",
     "x_all"},
    // A stencil in time.
    {{"double",
      FOR(k, 0, p) "{" FOR(i, 1, n)
          FOR(j, 1, m) "B[i][j] = (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) / 4;" FOR(
              i, 1, n) FOR(j, 1, m) "A[i][j] = B[i + 1][j - 1]; }",
      0, false},
     "_tile_k",
     "*(f64x"},
    // One in place, whose every loop carries a dependence.
    {{"unsigned", FOR(i, 1, n) FOR(j, 1, m) "A[i][j] = A[i - 1][j + 1] * 3 + A[i][j - 1];", 0,
      false},
     "wavefront",
     "i_first"},
    // A filter along the rows, with its state in scalars.
    {{"float",
      FOR(i, 0, n) "{ s = 0; for (int j = m - 1; j >= 0; j--) {"
                   "A[i][j] = E[i][j] + s / 2; s = A[i][j]; } }",
      0, false},
     "innermost_i",
     "s_all"},
    // One iteration writes what all the others read.
    {{"int",
      FOR(k, 0, n) FOR(i, 0, n)
          FOR(j, 0, n) "if (A[i][k] + A[k][j] < A[i][j]) A[i][j] = A[i][k] + A[k][j];",
      0, false},
     "interleave",
     "TUNE_SELECT"},
    // Two nests through one matrix, one of them by columns.
    {{"double",
      FOR(i, 0, n) FOR(j, 0, n) "x[i] += E[i][j] * z[j];" FOR(i, 0, n)
          FOR(j, 0, n) "C[i] += E[j][i] * z[j];",
      1e-12, false},
     "_fuse_",
     "x_partial"},
    // Reductions of several kinds, and the maths library.
    {{"float",
      FOR(i, 0, n) "{ t = -9; s = 0;" FOR(j, 0, m) "t = fmaxf(t, E[i][2 * j]);" FOR(
          j, 0, m) "s += expf(E[i][j] - t) + tanhf(z[70 - j]) + sqrtf(fabsf(z[j])); x[i] = s; }",
      1e-4, false},
     "source_order",
     "TUNE_EXPF"},
    // Boundaries by tests on the indices.
    {{"int",
      FOR(i, 0, n) FOR(j, 0, m) "if (i == 0 || j == m - 1) A[i][j] = 0; else A[i][j] = E[i - 1][j "
                                "+ 1] + (j > 0 ? E[i][j - 1] : 7);",
      0, false},
     "_jam",
     "*(const i32x"},
    // A transposition.
    {{"unsigned char", FOR(i, 0, n) FOR(j, 0, m) "A[j][i] = E[i][j] + 1;", 0, true},
     "L7_tile_j",
     "i_first"},
    // Loops within code that has no model, with a count that would wrap around at 0.
    {{"int",
      "int left = 3; while (left--) { for (unsigned long i = 1; i < (unsigned long)n; i++)"
      "x[i - 1] += z[i] * left; C[z[left] & 7] += x[0]; }",
      0, false},
     "interleave",
     "while (left--)"},
};

const size_t kind_count = COUNT_OF(kinds);

void kind_check(const struct kind *kind, int schedules, const char *compiler, const char *runner)
{
    const cJSON *space = nest_analyse(&kind->nest);
    struct text knobs = {0};
    json_write(&knobs, json_at(space, "knobs"));
    assert_contains(until_test_ends(text_take(&knobs)), kind->knob);
    struct rng rng = {kind - kinds};
    struct strings sources = {0};
    for (int i = 0; i < schedules; i++) {
        const char *source = nest_source(space, nest_random_config(space, &rng, kind->knob));
        ck_assert_ptr_nonnull(source);
        assert_contains(source, i ? "" : kind->code);
        strings_add(&sources, source);
    }
    nest_compare(&kind->nest, &sources, compiler, runner);
    strings_clear(&sources);
}
