#include "tests/support/rig.h"

static const char *const agreeing[] = {
    "int k(float out[static 4], const unsigned n) { return 0; }",
    "void k(float (*__restrict out)[4], int n) {}",
    "typedef int index_t;\nvoid k(void *out, index_t n) {}",
    "struct pair { float x, y; };\nvoid k(struct pair *out, _Bool n) {}",
    "#define ARGS float *out, int n\nvoid k(ARGS) {}",
    "void k(float *out,\n#if WIDE\nlong n\n#else\nint n\n#endif\n) {}",
    "#include <only_for_another_compiler.h>\nvoid k(buffer out, index_t n) {}",
    "#include <only_for_another_compiler.h>\nvoid k(ARGS) {}",
    "void k(float *out, int",
};

static const char *const disagreeing[][2] = {
    {"void k(float *out) {}", "k() does not match the spec: it takes 1 parameter, and"},
    {"void k(void) {}", "it takes 0 parameters"},
    {"void k(int n, float *out) {}", "'int n' where \"args\" has 'out', a buffer of type float"},
    {"void k(const double *restrict out, int n) {}", "'const double *restrict out'"},
    {"void k(int out[], int n) {}", "'int out[]'"},
    {"#include <stddef.h>\nvoid k(float *out, size_t n) {}",
     "'size_t n' where \"args\" has 'n', a scalar of type int32"},
    {"void k(float *out, struct thing *n) {}", "'struct thing *n'"},
    {"typedef double real;\nvoid k(real *out, int n) {}", "'real *out'"},
    {"#if A == 2\nvoid k(float *out, int n) {}\n#else\nvoid k(float *out, float n) {}\n#endif",
     "'float n'"},
    {"#define KERNEL(name) static void name(float *out, long n)\nKERNEL(k) {}", "'long n'"},
};

static bool open_rig(struct build_rig *rig, const char *source)
{
    write_file("k.c", source);
    return rig_try_open(rig, "'source': 'k.c', 'knobs': {'A': [1]}, 'args': ["
                             "{'name': 'out', 'type': 'float', 'size': 8, 'role': 'out'},"
                             "{'name': 'n', 'type': 'int', 'value': 8}]");
}

START_TEST(accepts_what_agrees_or_cannot_be_read)
{
    struct build_rig rig = {0};
    assert_ok(open_rig(&rig, agreeing[_i]), rig.err);
    rig_close(&rig);
}
END_TEST

START_TEST(a_mismatch_stops_the_task_before_any_candidate)
{
    struct build_rig rig = {0};
    ck_assert(!open_rig(&rig, disagreeing[_i][0]));
    ck_assert_int_eq(rig.err.kind, ERROR_INPUT);
    assert_contains(rig.err.message, disagreeing[_i][1]);
    rig_close(&rig);
}
END_TEST

START_TEST(a_struct_with_other_fields_is_a_mismatch)
{
    write_file("k.c", "struct ray { double x, y; };\nvoid k(struct ray *out) {}");
    struct build_rig rig = {0};
    ck_assert(!rig_try_open(
        &rig, "'source': 'k.c', 'args': [{'name': 'out', 'type': 'struct ray', 'size': 1, "
              "'role': 'out', 'fields': [{'name': 'x', 'type': 'double'}]}]"));
    assert_contains(rig.err.message, "that has 8 bytes, not 16");
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, accepts_what_agrees_or_cannot_be_read, 0, COUNT_OF(agreeing));
    tcase_add_loop_test(tests, a_mismatch_stops_the_task_before_any_candidate, 0,
                        COUNT_OF(disagreeing));
    tcase_add_test(tests, a_struct_with_other_fields_is_a_mismatch);
}
