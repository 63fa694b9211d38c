// C++ entries, with g++ and with clang.
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define OUT "{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'}"
#define ARGS \
    OUT ", {'name': 'x', 'type': 'float', 'size': 2}, {'name': 'n', 'type': 'int', 'value': 2}"

// With A=2, x = {38, 1} and n = 2, each gives 42.
static const struct {
    const char *entry;
    const char *source;
} entries[] = {
    {"k", "void k(int *out, const float *x, int n) { *out = *x + n + A; }"},
    {"a::b::k", "namespace a { namespace b { static void k(int &out, const float (&x)[2], const "
                "int &n) noexcept\n"
                "{ out = *x + n + A; } } }"},
    {"S::k", "enum class E { TWO = 2 }; struct S { static int k(int *out, float *x, E n) { return "
             "*out = *x + (int)n + A; } };"},
    {"k", "void k(int *, const double *, int) {} void k(int *, const float *, float) {}\n"
          "void k(int *out, const float *x, int n, int more = A) { *out = *x + n + more; }"},
    {"k", "void k(int &, const double *, int) {} void k(int &out, const float *x, int n) { out = "
          "*x + n + A; }"},
    {"ns::k<float, A>", "namespace ns { template <class R, int U> auto k(int *out, const R *x, int "
                        "n) -> void { *out = *x + n + U; } }"},
    {"k<A>",
     "template <int U, class R> void k(int *out, const R *x, int n) { *out = *x + n + U; }"},
    {"k", "#define API extern \"C\"\nAPI void k(int *out, const void *x, int n) { *out = *(const "
          "float *)x + n + A; }"},
    {"k", "void k(int *out, const float *x, int n) { *out = *x + n + A; }\nint unlinked();\nint "
          "main() { unlinked(); }"},
};

START_TEST(calls_a_function_as_it_is_written)
{
    write_file("k.cc", entries[_i / 2].source);
    struct build_rig rig = {0};
    rig_open(&rig, until_test_ends(xformat(
                       "'source': 'k.cc', 'entry': '%s', 'compiler': '%s', 'flags': ['-std=c++%d', "
                       "'-Wall', '-Wextra', '-Wpedantic', '-Werror'],"
                       "'shape': {'T': 1, 'N': 1}, 'knobs': {'A': [1, 2]}, 'args': [" ARGS "]",
                       entries[_i / 2].entry, _i % 2 ? "clang++" : "g++", _i % 4 < 2 ? 11 : 20)));
    int out = 0;
    artifact_call(&rig_build(&rig, "A=2", BUILD_DONE)->artifact,
                  (void *[]){&out, (float[]){38, 1}, &(int){2}});
    ck_assert_int_eq(out, 42);
    rig_close(&rig);
}
END_TEST

START_TEST(takes_classes_and_has_a_reference_a_set_up_and_a_check)
{
    write_file("k.h", "#include <complex>\nusing Z = std::complex<float>;\nstruct Pair { short a; "
                      "double b; };\n");
    write_file(
        "k.cc",
        "#include \"k.h\"\nnamespace dsp { template <int U> Z k(const Z *x, Z z, Pair p, bool b)\n"
        "{ return *x * z + Z(p.a, p.b) * float(b && U < 3); } }");
    write_file("plain.cc",
               "#include \"k.h\"\nZ k(const Z *, Z, const Pair &, bool) { return {3, 6}; }");
    write_file("setup.cc", "#include \"k.h\"\nvoid setup(Z *x, Z, Pair, bool) { *x = 2; }");
    write_file(
        "check.cc",
        "#include \"k.h\"\nint check(const Z *, Z, Pair, bool, Z got) { return got != Z(3, 6); }");
    write_json("k.json", until_test_ends(xformat(
                             "{'source': 'k.cc', 'entry': 'dsp::k<U>', 'setup': 'setup.cc', %s, "
                             "'knobs': {'U': [1, 2, 3]}, 'args': ["
                             "{'name': 'x', 'type': 'complex64', 'size': 1}, {'name': 'z', 'type': "
                             "'complex64', 'value': [0, 1]},"
                             "{'name': 'p', 'type': 'Pair', 'fields': [{'name': 'a', 'type': "
                             "'short', 'value': 3}, {'name': 'b', 'type': 'double', 'value': 4}]},"
                             "{'name': 'b', 'type': 'bool', 'value': true}, {'name': 'r', 'type': "
                             "'complex64', 'role': 'return'}]}",
                             _i ? "'check': 'check.cc'" : "'reference': 'plain.cc'")));
    shell_expect(0, "tune try k.json U=2");
    assert_contains(shell_expect(1, "tune try k.json U=3").out, "wrong");
}
END_TEST

START_TEST(a_template_ships_as_a_c_function)
{
    write_file("k.cc", "namespace ns { template <int U, class I> void k(I first, I last) { while "
                       "(first < last) *first++ += U; } }");
    write_json(
        "k.json",
        "{'source': 'k.cc', 'entry': 'ns::k<U>', 'shape': {'n': 2}, 'knobs': {'U': [42]}, 'args': ["
        "{'name': 'x', 'type': 'int', 'size': 'n', 'role': 'inout'}, {'name': 'end', 'type': "
        "'int', 'into': 'x', 'value': 'n'}]}");
    write_file(
        "main.c",
        "void k(int *, int *);\nint main(void) { int x[2] = {0}; k(x, x + 2); return x[1]; }");
    shell_expect(0, _i ? "tune build k.json --output k.a && cc main.c k.a"
                       : "tune emit k.json --or-default --object k.o && cc main.c k.o");
    shell_expect(42, "./a.out");
    shell_expect(1, "nm a.out | grep tune_entry");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, calls_a_function_as_it_is_written, 0, 2 * COUNT_OF(entries));
    tcase_add_loop_test(tests, takes_classes_and_has_a_reference_a_set_up_and_a_check, 0, 2);
    tcase_add_loop_test(tests, a_template_ships_as_a_c_function, 0, 2);
}
