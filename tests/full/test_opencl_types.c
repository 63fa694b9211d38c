// Vectors, structs and a type that a knob chooses, on PoCL.
#include "tests/support/shell.h"

#define ID "const int i = get_global_id(0); "

static void write_kernel(const char *source, const char *members)
{
    write_file("k.cl", source);
    write_json("k.json", until_test_ends(xformat(
                             "{'source': 'k.cl', 'global': [100], 'local': [10], %s}", members)));
}

START_TEST(takes_vectors_and_structs)
{
    write_kernel(
        "typedef struct { char kind; float3 at; } point;\n"
        "typedef struct { short step; float scale; } rule;\n"
        "__kernel void k(__global point *out, __global const float3 *in, float2 by, rule r)\n"
        "{ " ID "out[i].kind = r.step + X; out[i].at = in[i] * r.scale + by.y; }",
        "'reference': 'plain.c', 'knobs': {'X': [0, 1]}, 'args': ["
        "{'name': 'out', 'type': 'point', 'size': 100, 'role': 'out', 'fields': [{'name': 'kind', "
        "'type': 'char'}, {'name': 'at', 'type': 'float3'}]},"
        "{'name': 'in', 'type': 'float3', 'size': 100}, {'name': 'by', 'type': 'float2', 'value': "
        "[1, 2]},"
        "{'name': 'r', 'type': 'rule', 'fields': [{'name': 'step', 'type': 'short', 'value': 7}, "
        "{'name': 'scale', 'type': 'float', 'value': 3}]}]");
    write_file(
        "plain.c",
        "typedef float float2 __attribute__((vector_size(8)));\n"
        "typedef struct { char kind; _Alignas(16) float at[4]; } point;\ntypedef struct { short "
        "step; float scale; } rule;\n"
        "void k(point *out, const float *in, float2 by, rule r) { for (int i = 0; i < 300; i++) {\n"
        "out[i / 3].kind = 7; out[i / 3].at[i % 3] = 3 * in[i / 3 * 4 + i % 3] + 2; } }");
    shell_expect(0, "tune try k.json X=0");
    assert_contains(shell_expect(1, "tune try k.json X=1").out,
                    "'out.kind' is wrong in 100 of 100");
}
END_TEST

START_TEST(converts_buffers_to_the_type_that_a_knob_chooses)
{
    write_kernel("__kernel void k(__global T *y, __global T *x, __global T *copy, T a)\n"
                 "{ " ID "y[i] += a * x[i]; if (X != 1 || i) copy[i] = x[i];\n"
                 "if (X == 2) x[i] = 0; if (X == 3 && !i) y[100] = 0; }",
                 "'knobs': {'T': ['double', 'float'], 'X': [0, 1, 2, 3]}, 'args': ["
                 "{'name': 'y', 'type': '{T}', 'size': 100, 'role': 'inout'}, {'name': 'x', "
                 "'type': '{T}', 'size': 100},"
                 "{'name': 'copy', 'type': '{T}', 'size': 100, 'role': 'out'}, {'name': 'a', "
                 "'type': '{T}', 'value': 0.3}]");
    static const char *const complaints[] = {"error", "'copy' is wrong in 1 of 100",
                                             "wrote to its input 'x'",
                                             "out of bounds of 'y', at index 100"};
    assert_contains(shell_expect(_i > 0, "tune try k.json T=float X=%d", _i).out, complaints[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, takes_vectors_and_structs);
    tcase_add_loop_test(tests, converts_buffers_to_the_type_that_a_knob_chooses, 0, 4);
}
