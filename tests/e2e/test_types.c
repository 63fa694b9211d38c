// Bools, complex numbers, vectors and structs, from a spec to a verdict and into a library.
#include "tests/e2e/kernel.h"

// X=1 is the default, X=2 is right in another way, and X=3 is wrong.
#define KNOB "'source': 'k.c', 'shape': {'n': 100}, 'knobs': {'X': [1, 2, 3]}, "
#define N "{'name': 'n', 'type': 'int', 'value': 'n'}"
#define EACH "for (int i = 0; i < n; i++) "

#define PARTICLE "struct particle { char kind; double x[2]; bool lives; };\n"
#define PARTICLES(name, role)                                                                      \
    "{'name': '" name "', 'type': 'struct particle', 'size': 'n', 'role': '" role "', 'fields': [" \
    "{'name': 'kind', 'type': 'char', 'range': [1, 3]}, {'name': 'x', 'type': 'double', "          \
    "'length': 2},"                                                                                \
    "{'name': 'lives', 'type': 'bool'}]}"

static const struct {
    const char *source;
    const char *args;
    const char *complaint;
    const char *caller; // Of the library. It must return 42.
} kernels[] = {
    {"void k(bool *out, const bool *in, bool flip, int n) {" EACH
     "{ unsigned char byte = ((const unsigned char *)in)[i];\n"
     "((unsigned char *)out)[i] = X == 1 ? !byte : X == 2 ? byte ^ flip : byte; } }",
     "{'name': 'out', 'type': 'bool', 'size': 'n', 'role': 'out'}, {'name': 'in', 'type': '_Bool', "
     "'size': 'n'},"
     "{'name': 'flip', 'type': 'bool', 'value': true}, " N,
     "'out' is wrong in 100 of 100",
     "bool out[100], in[100] = {true}; k(out, in, true, 100); return 41 + out[0] + out[1];"},
    {"float complex k(const float complex *x, float complex a, int n) { float complex sum = 0;" EACH
     "sum += a * x[X == 2 ? n - 1 - i : i];\nif (a != 1 + 2 * I) abort();\nreturn X == 3 ? "
     "conjf(sum) : sum; }",
     "{'name': 'x', 'type': 'complex64', 'size': 'n'}, {'name': 'a', 'type': 'float complex', "
     "'value': [1, 2]}, " N ", {'name': 'sum', 'type': 'std::complex<float>', 'role': 'return'}",
     "'sum' is wrong in 1 of 2 elements; worst at index 1",
     "float complex x[100] = {21}; return cimagf(k(x, 1 + 2 * I, 100));"},
    {"typedef float four __attribute__((vector_size(16)));\n"
     "void k(four *y, four a, int n) { if (a[3] != 4) abort();" EACH
     "y[i] = X == 2 ? a + y[i] : y[i] + a[0] * (X == 3) + a; }",
     "{'name': 'y', 'type': 'float4', 'size': 'n', 'role': 'inout'}, {'name': 'a', 'type': "
     "'__m128', 'value': [1, 2, 3, 4]}, " N,
     "'y' is wrong in 400 of 400",
     "typedef float four __attribute__((vector_size(16))); four y[100] = {{0, 40}};\n"
     "k(y, (four){1, 2, 3, 4}, 100); return y[0][1];"},
    {PARTICLE
     "void k(struct particle *out, const struct particle *in, int n) {" EACH
     "{ if (in[i].kind < 1 || in[i].kind > 3 || *(const char *)&in[i].lives & ~1) abort();\n"
     "if (X == 2) memset(out + i, i, sizeof *out);\n" // Padding may hold anything.
     "out[i].kind = in[i].kind; out[i].lives = !in[i].lives; out[i].x[0] = X == 2 ? in[i].x[0] * "
     "(1. / 3) : in[i].x[0] / 3;\n"
     "if (X < 3) out[i].x[1] = i ? 0 : 42; else if (!i) out[i].x[1] = 42; } }",
     PARTICLES("out", "out") ", " PARTICLES("in", "in") ", " N, "'out.x' is wrong in 99 of 200",
     PARTICLE "struct particle in[100], out[100];\nfor (int i = 0; i < 100; i++) in[i] = (struct "
              "particle){1};\n"
              "k(out, in, 100); return out[0].x[1];"},
    {PARTICLE "void k(struct particle *p, int n) {" EACH "p[i].kind += X < 3 || p[i].x[0] != 0; }",
     PARTICLES("p", "inout") ", " N, "when 'p' has ascending values", NULL},
    {"struct box { struct { float x, y; } corner; short size; };\n"
     "struct box k(struct box box, const struct box *by) { if (box.corner.y != 2 || box.size != "
     "101 || by->size != 7) abort();\n"
     "box.corner.x += by->corner.x; box.size += X == 3; return box; }",
#define BOX(name, corner, size)                                                           \
    "{'name': '" name                                                                     \
    "', 'type': 'struct box', 'fields': [{'name': 'corner', 'type': 'point', 'fields': [" \
    "{'name': 'x', 'type': 'float'}, {'name': 'y', 'type': 'float'}]" corner              \
    "}, {'name': 'size', 'type': 'short'" size "}]"
     BOX("box", ", 'value': [1, 2]", ", 'value': 'n + 1'") "}, " BOX(
         "by", "", ", 'value': 7") ", 'size': 1}, " BOX("moved", "", "") ", 'role': 'return'}",
     "'moved.size' is wrong in 1 of 1 elements; worst at index 0: got 102, expected 101",
     "return k((struct box){{2, 2}, 101}, &(struct box){{40}, 7}).corner.x;"},
    {"void k(int *first, int *last) { while (first + (X == 3) < last) *first++ += 42; }",
     "{'name': 'first', 'type': 'int', 'size': 'n', 'role': 'inout'}, {'name': 'last', 'type': "
     "'int', 'into': 'first', 'value': 'n'}",
     "worst at index 99",
     "int x[100] = {0}; k(x, x + 100); return k_variant(100) && !k_variant(99) ? x[99] : 0;"},
};

#define HEADERS \
    "#include <complex.h>\n#include <stdbool.h>\n#include <stdlib.h>\n#include <string.h>\n"

START_TEST(tells_right_from_wrong_and_ships)
{
    write_file("k.c", until_test_ends(xformat(HEADERS "%s\n", kernels[_i].source)));
    write_json("k.json", until_test_ends(xformat("{" KNOB "'args': [%s]}", kernels[_i].args)));
    shell_expect(0, "tune try k.json X=2");
    struct ran wrong = shell("tune try k.json X=3 2>&1");
    ck_assert_int_ne(wrong.status, 0);
    assert_contains(wrong.out, kernels[_i].complaint);
    if (kernels[_i].caller) {
        write_file(
            "main.c",
            until_test_ends(xformat(
                HEADERS
                "#include \"k.h\"\nstruct box { struct { float x, y; } corner; short size; };\n"
                "int main(void) { %s }\n",
                kernels[_i].caller)));
        shell_expect(0,
                     "tune build k.json --output libk.a --header k.h && cc -Werror main.c libk.a");
        shell_expect(42, "./a.out");
    }
}
END_TEST

static const struct {
    const char *arg;
    const char *message;
} mistakes[] = {
    {"'type': 'point', 'size': 1", "A struct needs its \"fields\""},
    {"'type': 'bool', 'value': 2", "a bool is 0 or 1"},
    {"'type': 'float4', 'value': [1, 2]", "one value, or a list of 4"},
    {"'type': 'complex64', 'value': ['X', 0]", "cannot use a knob"},
    {"'type': 'p', 'fields': [{'name': 'x', 'type': 'int'}]", "a \"value\" for a.x"},
    {"'type': 'p', 'size': 1, 'fields': [{'name': 'x', 'type': 'int *'}]",
     "args[1].fields[0].type"},
    {"'type': 'p */', 'size': 1, 'fields': [{'name': 'x', 'type': 'int'}]", "the struct's name"},
    {"'type': 'p', 'size': 1, 'fields': [{'name': 'x', 'type': 'float3', 'length': 9999}]",
     "at most 1024 members"},
    {"'type': 'int', 'into': 'nothing', 'value': 1", "an earlier buffer's name"},
    {"'type': 'float', 'into': 'out', 'value': 1", "must be that of 'out'"},
};

START_TEST(a_mistake_is_named)
{
    write_file("k.c", "");
    write_json("k.json",
               until_test_ends(xformat("{" KNOB "'args': [{'name': 'out', 'type': 'int', 'size': "
                                       "1, 'role': 'out'}, {'name': 'a', %s}]}",
                                       mistakes[_i].arg)));
    assert_contains(shell_expect(2, "tune run k.json").err, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tells_right_from_wrong_and_ships, 0, COUNT_OF(kernels));
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
}
