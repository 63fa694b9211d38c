#include "tests/support/rig.h"
#include "toolchain/signature.h"

static const char *const agreeing[] = {
    "void k(float *out, int n) {}",
    "int k(float out[static 4], const unsigned n) { return 0; }",
    "void k(float (*__restrict out)[4], std::int32_t n) noexcept {}",
    "void k(void *out, index_t n) {}",
    "void k(buffer out, int /* rows, columns */ n) {}",
    "void k(float &out, int) {}",
    "void k(ARGS) {}",
    "void k(PAIR(out, n)) {}",
    "void k(std::array<float, 4> *out, int n) {}",
    "void k(float *out,\n#if WIDE\nlong n\n#else\nint n\n#endif\n) {}",
    "static void k(double *out) {}\nextern \"C\" { void k(float *out, int n) {} }",
    "// void k(int n) {}\nvoid k(int n);\nvoid other(void) { if (k(1)) {} }",
};

static const char *const disagreeing[][2] = {
    {"void k(float *out) {}", "k() does not match the spec: it takes 1 parameter, and"},
    {"void k(void) {}", "it takes 0 parameters"},
    {"void k(float *out, int n, thing more) {}", "it takes 3 parameters"},
    {"void k(int n, float *out) {}", "'int n' where \"args\" has 'out', a buffer of type float"},
    {"void k(const double *restrict out, int n) {}", "'const double *restrict out'"},
    {"void k(int out[], int n) {}", "'int out[]'"},
    {"void k(float *out, size_t n) {}",
     "'size_t n' where \"args\" has 'n', a scalar of type int32"},
    {"void k(float *out, float n) {}", "'float n'"},
    {"void k(float *out, thing *n) {}", "'thing *n'"},
};

static bool check(const char *source, struct error *err)
{
    struct spec_arg args[] = {{.name = "out", .type = ELEMENT_FLOAT, .role = ARG_OUT},
                              {.name = "n", .type = ELEMENT_INT32, .role = ARG_SCALAR}};
    return signature_check(&(struct spec){.args = args, .arg_count = 2}, source, "k", err);
}

START_TEST(accepts_what_agrees_or_cannot_be_read)
{
    struct error err;
    assert_ok(check(agreeing[_i], &err), err);
}
END_TEST

START_TEST(says_what_disagrees)
{
    struct error err;
    ck_assert(!check(disagreeing[_i][0], &err));
    assert_contains(err.message, disagreeing[_i][1]);
}
END_TEST

START_TEST(survives_every_truncated_source)
{
    struct error err;
    for (size_t length = 0; agreeing[_i][length]; length++) {
        const char *source = until_test_ends(xstrndup(agreeing[_i], length));
        ck_assert(check(source, &err) || err.kind == ERROR_INPUT);
    }
}
END_TEST

START_TEST(a_mismatch_stops_the_task_before_any_candidate)
{
    write_file("k.c", "void k(float *out) { *out = A; }");
    struct build_rig rig = {0};
    ck_assert(!rig_try_open(&rig, "'source': 'k.c', 'knobs': {'A': [1]}, " ONE_INT));
    ck_assert_int_eq(rig.err.kind, ERROR_INPUT);
    assert_contains(rig.err.message, "'float *out'");
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, accepts_what_agrees_or_cannot_be_read, 0, COUNT_OF(agreeing));
    tcase_add_loop_test(tests, says_what_disagrees, 0, COUNT_OF(disagreeing));
    tcase_add_loop_test(tests, survives_every_truncated_source, 0, COUNT_OF(agreeing));
    tcase_add_test(tests, a_mismatch_stops_the_task_before_any_candidate);
}
