#include "base/file.h"
#include "results/formats/spec_file.h"
#include "tests/support/shell.h"

static const char tiled_product[] = "#include \"types.h\"\n"
                                    "#ifndef TILE\n#define TILE 32\n#endif\n"
                                    "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n"
                                    "#define C(i, j) (c[(size_t)(i) * N + (j)])\n"
                                    "void product(real *restrict c, const real *a, real *b)\n"
                                    "{\n"
                                    "    for (int ii = 0; ii < M; ii += TILE)\n"
                                    "        for (int k = 0; k < K; k++)\n"
                                    "            for (int i = ii; i < MIN(ii + TILE, M); i++)\n"
                                    "                for (int j = 0; j < N; j++)\n"
                                    "                    C(i, j) += a[i * K + k] * b[k * N + j];\n"
                                    "}\n";

static void assert_runnable(const char *path)
{
    struct error err;
    struct spec_manifest manifest;
    struct spec *spec = spec_load(path, &err);
    assert_ok(spec && spec_manifest(spec, &manifest, &err), err);
    struct problem *problem = problem_new(spec, &manifest, &spec->shapes[0].shape, &err);
    assert_ok(problem, err);
    assert_ok(
        space_default(problem->space, until_test_ends(space_config_new(problem->space)), &err),
        err);
    ck_assert_uint_eq(manifest.warnings.count, 0);
    problem_free(problem);
    spec_manifest_clear(&manifest);
    spec_free(spec);
}

// The spec's text, with ' for ".
static const char *spec_text(const char *path)
{
    assert_runnable(path);
    return shell_expect(0, "tr '\"' \"'\" < '%s'", path).out;
}

START_TEST(reads_types_sizes_roles_and_knobs_from_a_tiled_kernel)
{
    write_file("my dir/product.c", tiled_product);
    write_file("my dir/types.h", "#include <stddef.h>\ntypedef double real;\n");
    struct ran ran = shell_expect(0, "tune init 'my dir/product.c'");
    assert_contains(ran.out, "Next: tune run 'my dir/product.json'");
    assert_lacks(ran.out, "guess");
    const char *spec = spec_text("my dir/product.json");
    assert_contains(spec, "'shape': {'K': 256, 'M': 512, 'N': 128}");
    assert_contains(spec, "'TILE': [8, 16, 32, 64, 128]");
    assert_contains(spec, "'default': {'TILE': 32}");
    assert_contains(spec, "{'name': 'c', 'type': 'double', 'size': 'M * N', 'role': 'inout'}");
    assert_contains(spec, "{'name': 'a', 'type': 'double', 'size': 'M * K'}");
    assert_contains(spec, "{'name': 'b', 'type': 'double', 'size': 'K * N'}");
}
END_TEST

static const struct {
    const char *source;
    const char *in_spec;
    const char *in_report;
} kernels[] = {
    {"#if VEC == 1\n#endif\nstatic void row(float *y, int n) { y[n * N] = VEC; }\n"
     "void k(float *y, const float *x) { for (int j = 0; j < N; j++) row(y + j, x[j * N] > 0); }",
     "'VEC': [1, 2, 4, 8, 16]", "the size of y, N**2, is a guess"},
    {"void k(long n, float *y) { for (int i = 0; i < n; i += step) for (int j = 0; j < step; j++) "
     "y[i + j] = 1; }",
     "{'name': 'n', 'type': 'int64', 'value': 'n'},\n    {'name': 'y', 'type': 'float', 'size': "
     "'n', 'role': 'out'}",
     "at n=1048576.\nKnobs: step."},
    {"typedef double real;\nreal k(const real *x) { real sum = 0; for (int i = 0; i < N; i += "
     "STEP) sum += x[i]; return sum; }",
     "{'name': 'k_result', 'type': 'double', 'role': 'return'}", "Knobs: STEP."},
    {"void k(int *y) {\n#if MODE == 2\n*y = 1;\n#else\n*y = 2 - 1;\n#endif\n}", "'MODE': [0, 1, 2]",
     "Knobs: MODE."},
    {"void k(float *y) { for (int i = 1; i < N - 1; i++) y[i] = 1; }",
     "'size': 'N', 'role': 'inout'", "the size of y, N, is a guess"},
    {"void k(int h, int w, float y[h][w], const float (*x)[w]) {\n#pragma omp parallel for\n"
     "for (int i = 0; i < h; i++) y[i][0] = x[i][0]; }",
     "{'name': 'x', 'type': 'float', 'size': 'h * w'}", "Knobs: OMP_THREADS."},
    {"void k(int n, const int *at, const float *x, float *y) { for (int i = 0; i < n; i++) y[i] = "
     "x[at[i]]; }",
     "{'name': 'x', 'type': 'float', 'size': 'n'}",
     "at holds indices, which are drawn from 0 to n - 1"},
    {"\xef\xbb\xbf#include <math.h>\r\n#define TILE 8\r\nstatic int f(void) { return TILE; }\r\n"
     "void scale(float by, float *y) { y[0] = sqrtf(by) + f(); }\r\nint main(void) { return 0; "
     "}\r\n",
     "'entry': 'scale',\n  'flags': ['-O3', '-march=native'],\n  'libraries': ['m']",
     "to tune one of TILE, put its #define inside #ifndef"},
};

START_TEST(writes_a_spec_that_is_ready_to_run_and_says_what_it_guessed)
{
    write_file("k.c", kernels[_i].source);
    struct ran ran = shell_expect(0, "tune init k.c");
    assert_contains(ran.out, kernels[_i].in_report);
    assert_lacks(ran.out, "Before it can run");
    assert_contains(spec_text("k.json"), kernels[_i].in_spec);
}
END_TEST

// With MISTAKE, each takes one size or scalar for another, or leaves one out.
static const char *const mistaken[] = {
    "void k(int h, int w, int *y, const int *x) { for (int i = 0; i < h; i++)"
    " for (int j = 0; j < w; j++) y[i * w + j] = x[i * w + j] + (MISTAKE ? h : w); }",
    "void k(int *y, const int *x) { for (int i = 0; i < ROWS; i++)"
    " for (int j = 0; j < COLS; j++) y[i * COLS + j] = x[i * COLS + j] + (MISTAKE ? ROWS : COLS); "
    "}",
    "void k(int n, float a, float b, float *y) { for (int i = 0; i < n; i++)"
    " y[i] = a * y[i] + (MISTAKE ? a : b); }",
    "void k(int n, float a, float *y) { for (int i = 0; i < n; i++) y[i] *= MISTAKE ? 1 - a : a; }",
    "void k(int n, int a, int *y) { for (int i = 0; i < n; i++) y[i] /= MISTAKE ? 1 : a; }",
    "void k(int n, int a, int b, int *y) { for (int i = 0; i < n; i++) y[i] /= MISTAKE ? a : b; }",
    // The loop never runs unless the window is the smaller.
    "void k(int taps, int n, float *y) { for (int i = 0; i < n - taps; i++) y[i] += MISTAKE ? n : "
    "taps; }",
    // The default is out of bounds unless the stride is the largest, and x as long as either loop.
    "void k(int m, int n, int lda, float *y, const float *a) { for (int i = 0; i < m; i++) { y[i] "
    "= 0;"
    " for (int j = 0; j < n; j++) y[i] += a[i * lda + j] * (MISTAKE ? n : lda); } }",
    "void k(int m, int n, float *y, const float *x) { for (int j = 0; j < n; j++) y[j] = x[j];"
    " for (int i = 0; i < m; i++) y[i] = x[i] * (MISTAKE ? m : n); }",
};

START_TEST(its_sizes_and_scalars_show_when_one_is_taken_for_another)
{
    write_file("k.c", until_test_ends(xformat("#ifndef MISTAKE\n#define MISTAKE 0\n#endif\n%s\n",
                                              mistaken[_i])));
    shell_expect(0, "tune init k.c && tune try k.json MISTAKE=0");
    assert_contains(shell_expect(1, "tune try k.json MISTAKE=1 2>&1").out, "wrong");
}
END_TEST

START_TEST(buffers_are_large_enough_for_the_defaults_branch)
{
    write_file("k.c", "#ifndef STEP\n#define STEP 1\n#endif\n"
                      "void k(int rows, int columns, float *y) {\n#if STEP == 1\n"
                      "for (int i = 0; i < rows; i += STEP) for (int j = 0; j < columns; j++) y[i "
                      "* columns + j]++;\n#else\n"
                      "for (int i = 0; i < columns; i += STEP) for (int j = 0; j < columns; j++) "
                      "y[i * columns + j]++;\n#endif\n}\n");
    shell_expect(0, "tune init k.c");
    assert_contains(spec_text("k.json"), "'size': 'rows * columns'");
    assert_contains(spec_text("k.json"), "'STEP': [1, 2, 4, 8, 16]");
}
END_TEST

START_TEST(says_what_must_be_filled_in)
{
    write_file("k.c",
               "struct grid { int *n; };\nvoid k(const struct grid *grid) { (void)grid->n; }");
    struct ran ran = shell_expect(0, "tune init k.c");
    assert_contains(ran.out, "Before it can run:\n  - args[0].type: grid is neither");
    assert_contains(ran.out, "or write its result through a pointer");
}
END_TEST

START_TEST(asks_which_of_several_functions_is_the_kernel)
{
    write_file("k.c", "void f(int *y) { *y = 1; }\nvoid g(short *y) { *y = 1; }\n");
    assert_contains(shell_expect(2, "tune init k.c").err,
                    "it defines f, g: name the kernel with --entry");
    ck_assert(!file_exists("k.json"));
    shell_expect(0, "tune init k.c --entry g");
    assert_contains(spec_text("k.json"), "'type': 'int16'");
}
END_TEST

START_TEST(finds_headers_in_the_folders_that_it_is_given)
{
    write_file("k.c", "#include <real.h>\nvoid k(real *y) { *y = 1; }\n");
    write_file("inc/real.h", "typedef float real;\n");
    assert_contains(shell_expect(2, "tune init k.c").err, "--include");
    shell_expect(0, "tune init k.c --include inc");
    assert_contains(spec_text("k.json"), "'include': ['inc']");
}
END_TEST

START_TEST(never_overwrites_a_spec)
{
    write_file("k.c", "void k(int *y) { *y = 1; }\n");
    write_file("k.json", "mine");
    assert_contains(shell_expect(2, "tune init k.c").err, "'k.json' exists");
    ck_assert_str_eq(read_file("k.json"), "mine");
}
END_TEST

START_TEST(survives_a_source_that_is_cut_short)
{
    write_file("types.h", "#include <stddef.h>\ntypedef double real;\n");
    write_file("k.c", until_test_ends(xstrndup(tiled_product, sizeof tiled_product * _i / 12)));
    struct ran ran = shell("tune init k.c");
    ck_assert_msg(ran.status == 2 || strstr(ran.out, "does not compile"), "%s", ran.err);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_types_sizes_roles_and_knobs_from_a_tiled_kernel);
    tcase_add_loop_test(tests, writes_a_spec_that_is_ready_to_run_and_says_what_it_guessed, 0,
                        COUNT_OF(kernels));
    tcase_add_loop_test(tests, its_sizes_and_scalars_show_when_one_is_taken_for_another, 0,
                        COUNT_OF(mistaken));
    tcase_add_test(tests, buffers_are_large_enough_for_the_defaults_branch);
    tcase_add_test(tests, says_what_must_be_filled_in);
    tcase_add_test(tests, asks_which_of_several_functions_is_the_kernel);
    tcase_add_test(tests, finds_headers_in_the_folders_that_it_is_given);
    tcase_add_test(tests, never_overwrites_a_spec);
    tcase_add_loop_test(tests, survives_a_source_that_is_cut_short, 0, 12);
}
