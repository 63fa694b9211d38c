// `tune init` on sources that are part of a program, a library or a build.
#include "tests/support/shell.h"

// The spec of k.c, with ' for ".
static const char *draft(const char *source)
{
    write_file("k.c", source);
    assert_lacks(shell_expect(0, "tune init k.c").out, "Before it can run");
    return shell_expect(0, "tr '\"' \"'\" < k.json").out;
}

static const char *const drafts[][2] = {
    {"#define JOIN(a, b) a##b\n#define TYPE(bits) JOIN(unit, bits)\ntypedef float unit4;\r"
     "void k(float *y) { TYPE(BYTES) sum = 1; for (int i = 0; i < COUNT; i++) y[i] = sum * BYTES; "
     "}",
     "'knobs': {\n    'BYTES': [1, 2, 4, 8, 16]\n  }"},
    {"void k(int n, const int *at, float *y) { for (int i = 0; i < n; i++) { int c = at[i]; "
     "y[c]++; } }",
     "'size': 'n', 'range': [0, 'n - 1']"},
    {"#ifndef K_H\n#define K_H 1\n#define USUAL 4\n#ifndef STEP\n#define STEP USUAL\n#endif\n"
     "#if 0\n#ifndef OLD\n#define OLD 2\n#endif\n#endif\n#endif\n"
     "void k(int n, float *y) { for (int i = 0; i < n; i += STEP) y[i] = 1; }",
     "'knobs': {\n    'STEP': [1, 2, 4, 8, 16]\n  }"},
    {"#if 0\n#define N 8\n#else\n#define N 100\n#endif\n"
     "void k(float *y) { for (int i = 0; i < N; i++) y[i] = 1; }",
     "'schedule': 'auto',\n  'args': [\n    {'name': 'y', 'type': 'float', 'size': 100, 'role': "
     "'out'}"},
    {"static void row(float *to, const float *from, int w) { for (int j = 0; j < w; j++) to[j] = "
     "from[2 * j]; }\n"
     "void k(int h, int w, float *y, float *x) { for (int i = 0; i < h; i++) row(y + i * w, x, w); "
     "}",
     "'size': 'h * w', 'role': 'out'},\n    {'name': 'x', 'type': 'float', 'size': '2 * w'}"},
    {"void k(int n, float y[64][32]) { for (int i = 0; i < n; i++) y[i][i] = 1; }",
     "'shape': {'n': 32},\n  'knobs': {},\n  'constraints': ['n <= 32']"},
    {"void k(int h, int w, float *y, const float *x) { for (int i = 0; i < h; i++) for (int j = 0; "
     "j < w; j++)"
     " for (int r = 0; r < 3; r++) if (i + r < h) y[i * w + j] += x[(i + r) * w + j]; }",
     "{'name': 'x', 'type': 'float', 'size': 'h * w'}"},
    {"struct p { float at[2]; int hits; };\nvoid k(int n, struct p *y) { for (int i = 0; i < n; "
     "i++) y[i].at[0] = 1; }",
     "'type': 'struct p', 'fields': [{'name': 'at', 'type': 'float', 'length': 2}, {'name': "
     "'hits', 'type': 'int32'}], 'size': 'n', 'role': 'inout'"},
    {"void k(int n, const unsigned char *x, int *bins) { for (int i = 0; i < n; i++) bins[x[i]]++; "
     "}",
     "{'name': 'bins', 'type': 'int32', 'size': 256, 'role': 'inout'}"},
};

START_TEST(reads_what_the_compiler_would)
{
    assert_contains(draft(drafts[_i][0]), drafts[_i][1]);
}
END_TEST

// On random inputs it takes roots of negative numbers.
START_TEST(takes_sizes_scalars_and_inputs_from_the_program)
{
    write_file("help.h", "float positive(int i);\n");
    write_file("help.c", "float positive(int i) { return 1 + i; }\n");
    const char *spec = draft(
        "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include \"help.h\"\n"
        "#ifndef TILE\n#define TILE 2\n#endif\n"
        "static void prepare(float *x, int count, float *by)\n"
        "{ *by = 1.2; for (int i = 0; i < count; i++) x[i] = positive(i); }\n"
        "static void slow(int n, float *y, const float *x) { for (int i = 0; i < n; i++) y[i] = "
        "x[i]; }\n"
        "static void k(int n, float by, float *y, const float *x)\n"
        "{ for (int i = 0; i < n; i++) y[i] = by * sqrtf(x[i]) + 0 * TILE; }\n"
        "int main(int argc, char **argv) { int n = argc > 1 ? atoi(argv[1]) : 300; float by;\n"
        "float *x = malloc(8 * n), *y = malloc(4 * n); prepare(x, 2 * n, &by); slow(n, y, x);\n"
        "k(n, by, y, x); printf(\"%f\", y[0]); }\n");
    assert_contains(spec, "'setup': {'call': ['prepare(x, 2 * n, &by)'], 'source': ['help.c']}");
    assert_contains(spec, "'shape': {'n': 300}");
    assert_contains(spec, "'value': 1.2}");
    assert_contains(spec, "{'name': 'x', 'type': 'float', 'size': '2 * n'}");
    assert_contains(shell_expect(0, "tune try k.json TILE=4 --shape n=77").out, "ok");
}
END_TEST

START_TEST(takes_flags_macros_and_folders_from_the_compilation_database)
{
    write_file("my src/k.c", "#include <real.h>\n#ifndef TILE\n#define TILE 2\n#endif\n"
                             "void k(real *y) { *y = TILE + sizeof NAME; }\n");
    write_file("my inc/real.h", "typedef double real;\n");
    write_file("build/compile_commands.json",
               until_test_ends(
                   xformat("[{\"directory\": \"%s\", \"file\": \"../my src/k.c\", \"command\": "
                           "\"cc -DTILE=16 -D 'NAME=\\\"a b\\\"' -I '../my inc' -O2 -g -Wall -fPIC "
                           "-std=gnu11 -MD -MF k.d "
                           "-o k.o -c '../my src/k.c'\"}]",
                           absolute_path("build"))));
    assert_contains(shell_expect(0, "tune init 'my src/k.c'").out,
                    "../build/compile_commands.json");
    const char *spec = read_file("my src/k.json");
    assert_contains(spec, "\"flags\": [\"-DNAME=\\\"a b\\\"\", \"-O2\", \"-std=gnu11\"],\n  "
                          "\"include\": [\"../my inc\"]");
    assert_contains(spec, "\"default\": {\"TILE\": 16}");
    shell_expect(0, "tune try 'my src/k.json'");
    write_file("build/compile_commands.json", "[{");
    assert_contains(
        shell_expect(0, "rm 'my src/k.json' && tune init 'my src/k.c' --include 'my inc'").out,
        "is not a valid compilation database");
}
END_TEST

START_TEST(reads_an_opencl_kernel_and_its_launch)
{
    write_file(
        "k.cl",
        "float twice(float x) { return 2 * x; }\n"
        "__kernel void scale(int h, int w, __global float4 *y, __global const float *x, __constant "
        "float *by) {\n"
        "  int j = get_global_id(0), i = get_global_id(1);\n  if (i >= h) return;\n"
        "  if (j < w) for (int u = 0; u < UNROLL; u++) y[i * w + j] = twice(x[j]) * by[3];\n}\n");
    assert_contains(shell_expect(0, "tune init k.cl && tune space k.json").out, "Knobs: UNROLL.");
    const char *spec = shell_expect(0, "tr '\"' \"'\" < k.json").out;
    assert_contains(spec, "'global': ['w', 'h']");
    assert_contains(spec, "{'name': 'y', 'type': 'floatx4', 'size': 'h * w', 'role': 'inout'}");
    assert_contains(spec, "{'name': 'by', 'type': 'float', 'size': 4, 'memory': 'constant'}");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_what_the_compiler_would, 0, COUNT_OF(drafts));
    tcase_add_test(tests, takes_sizes_scalars_and_inputs_from_the_program);
    tcase_add_test(tests, takes_flags_macros_and_folders_from_the_compilation_database);
    tcase_add_test(tests, reads_an_opencl_kernel_and_its_launch);
}
