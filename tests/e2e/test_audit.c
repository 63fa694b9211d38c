// What the audit says, and where it draws the line. tests/worker/audit has many more faults.
#include "tests/e2e/variants.h"

#define MAP(more) "'args': [" ARG_N BUFFER(y, float, OUT) ", " BUFFER(x, float, more) "]"
#define KERNEL(body) "void k(int n, float *y, const float *x) {" body "}"
#define TRIPLE "EACH(i, n) y[i] = 3 * x[i];"
#define ALIGNED KERNEL("if (V && (uintptr_t)x % 32) abort();" TRIPLE)
#define WITH_STATIC                                                                 \
    KERNEL("static float s[1 << 16]; volatile float *t = V && n < 1 << 16 ? s : y;" \
           "EACH(i, n) t[i] = x[i]; EACH(i, n) y[i] = 3 * t[i];")
#define NO_TAIL KERNEL("EACH(i, V ? n / 8 * 8 : n) y[i] = 3 * x[i];")
#define NARROW KERNEL("EACH(i, n) y[i] = 3 * (V ? fminf(x[i], 100) : x[i]);")
#define ON_ZEROS \
    "void k(int n, float *y, float *t) { EACH(i, n) y[i] = t[i] = (V ? t[i] : 0) + i; }"
#define SCRATCH(more) \
    "'args': [" ARG_N BUFFER(y, float, OUT) ", " BUFFER(t, float, ", 'role': 'scratch'" more) "]"

// Variant 1 fails under `keys`, and passes under `allowed`, which have the line that it was told.
static const struct remedy {
    const char *source;
    const char *keys;
    const char *told;
    const char *allowed;
} remedies[] = {
    {ALIGNED, SIZE_N(512) MAP(), "give 'x' \"align\": 32", SIZE_N(512) MAP(", 'align': 32")},
    {WITH_STATIC, SIZE_N(512) MAP(), "\"reentrant\": false",
     SIZE_N(512) "'reentrant': false," MAP()},
    {NO_TAIL, SIZE_N(512) MAP(), "\"constraints\"",
     SIZE_N(512) "'constraints': ['n % 8 == 0']," MAP()},
    {NARROW, SIZE_N(512) MAP(), "give 'x' a \"range\"", SIZE_N(512) MAP(", 'range': [-50, 50]")},
    {"void k(int n, float *y, float *t) { EACH(i, n) { y[i] = (V ? t[i] : 0) + i; t[i] = 0; } }",
     SIZE_N(512) SCRATCH(), "give 't' \"fill\": 0", SIZE_N(512) SCRATCH(", 'fill': 0")},
    {KERNEL("if (V) (void)*(const volatile float *)&x[n];" TRIPLE), SIZE_N(512) MAP(),
     "give 'x' a larger \"size\"",
     SIZE_N(512) "'args': [" ARG_N BUFFER(
         y, float, OUT) ", {'name': 'x', 'type': 'float', 'size': 'n + 1'}]"},
    {KERNEL("static _Thread_local float first; if (!V || !first) first = x[0];"
            "EACH(i, n) y[i] = first + i;"),
     SIZE_N(512) MAP(), "\"fill\" or a \"file\"", SIZE_N(512) MAP(", 'fill': 'i + 1'")},
};

START_TEST(the_line_that_a_failure_names_allows_it)
{
    const struct remedy *remedy = &remedies[_i];
    variants_write(&(struct variants){remedy->source, remedy->keys});
    assert_contains(variant_try(1, 1), remedy->told);
    variants_write(&(struct variants){remedy->source, remedy->allowed});
    assert_lacks(variant_try(1, 0), "assumes");
}
END_TEST

// Variant 1 assumes what the default does, and variant 2 more.
static const struct shared {
    struct variants variants;
    const char *assumption;
    const char *failure;
} shared[] = {
    {{KERNEL("volatile int v = V; if ((uintptr_t)x % (v == 2 ? 32 : 16)) abort();" TRIPLE),
      SIZE_N(512) MAP()},
     "'x' must be aligned to 16 bytes",
     "less than 32 bytes"},
    {{KERNEL("int step = V == 2 ? 16 : V == 1 ? 2 : 4; EACH(i, n / step * step) y[i] = 3 * x[i];"),
      SIZE_N(512) MAP()},
     "sizes where the default fails, such as n=67",
     "it fails on n=44"},
    // The default's sum overflows, which is no fault of one that is wider.
    {{"int k(int n, const int *x) { if (V == 1) { int64_t s = 0; EACH(i, n) s += x[i]; return s / "
      "n; }"
      "int s = 0; EACH(i, n) s += V == 2 ? (short)x[i] : x[i]; return s / n; }",
      SIZE_N(4096) "'args': [" ARG_N BUFFER(x, int32, ) RETURNS(int) "]"},
     "'x' is verified only from -2**18 to 2**18",
     "'x' has values of either sign up to 2**18"},
    // Beyond its table, the default reads whatever lies there.
    {{"void k(int n, float *y, const int *at, const float *t) {"
      "EACH(i, n) y[i] = t[V == 1 ? at[i] & 255 : V == 2 ? at[i] & 63 : at[i]]; }",
      SIZE_N(512) "'args': [" ARG_N BUFFER(y, float, OUT) ", " BUFFER(
          at, int32, ) ", {'name': 't', 'type': 'float', 'size': 256}]"},
     "'at' is verified only from 0 to 2**8",
     "'at' has values up to 2**8"},
};

START_TEST(a_contender_may_assume_what_the_default_does_and_no_more)
{
    variants_write(&shared[_i].variants);
    assert_contains(variant_try(1, 0), shared[_i].assumption);
    assert_contains(variant_try(2, 1), shared[_i].failure);
}
END_TEST

// Variant 1 is right and variant 2 is not, though the tuned inputs cannot tell.
static const struct variants hidden[] = {
    {"void k(int n, float *y) { for (int i = 0; i < n; i += V == 2 ? 8 : 1)"
     "y[i] = V == 1 ? fminf(y[i], 6) : y[i] > 6 ? 6 : y[i]; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(y, float, ", 'role': 'inout'") "]"},
    {"int k(int n, const int *x, int key) { int at = -1;"
     "for (int i = 0; i < n && (at < 0 || V == 1); i += V == 2 ? 2 : 1) at = at < 0 && x[i] == key "
     "? i : at;"
     "return at; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(
         x, int32, ) ", {'name': 'key', 'type': 'int', 'value': 1000}" RETURNS(int) "]"},
    {"int k(int n, const uint8_t *x, const uint8_t *y) { if (V == 1) return !memcmp(x, y, n);"
     "for (int i = 0; i < n; i += V == 2 ? 4 : 1) if (x[i] != y[i]) return 0; return 1; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(x, uint8, ) ", " BUFFER(y, uint8, ) RETURNS(int) "]"},
    {KERNEL("static _Thread_local float *t; static _Thread_local int size;"
            "if (V == 0) { EACH(i, n) y[i] = x[i] * ((float)i / n); return; }"
            "if (!t || (V == 1 && size != n)) { t = realloc(t, 4 * n); size = n; EACH(i, n) t[i] = "
            "(float)i / n; }"
            "EACH(i, n) y[i] = x[i] * t[i];"),
     SIZE_N(512) MAP()},
    // A size under another name than its variable's, which no code mentions.
    {"void k(int length, float *y) { EACH(i, V == 2 ? length / 8 * 8 : length) y[V ? length - 1 - "
     "i : i] *= 3; }",
     SIZE_N(512) "'args': [{'name': 'length', 'type': 'int', 'value': 'n'}, " BUFFER(
         y, float, ", 'role': 'inout'") "]"},
    // Only the very highest value overflows.
    {"void k(int n, uint32_t *y, const uint32_t *x) { EACH(i, n) y[i] = V == 2 ? (x[i] + 1) / 2 : "
     "V ? x[i] - x[i] / 2 : x[i] / 2 + x[i] % 2; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(y, uint32, OUT) ", " BUFFER(x, uint32, ) "]"},
    // A narrow sum holds 300 random bytes, but not 300 of the highest.
    {"int k(int n, const uint8_t *x) { int s = 0, step = V ? 150 * V : 1;"
     "for (int i = 0; i < n; i += step) { uint16_t t = 0; EACH(j, step) t += i + j < n ? x[i + j] "
     ": 0; s += t; } return s; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(x, uint8, ) RETURNS(int) "]"},
    {"void k(int n, int *y, const float *x) { EACH(i, n) y[i] = x[i] > 0 ? 1 : V == 2 ? -1 : "
     "V ? -(x[i] != 0) : -(x[i] < 0); }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(y, int, OUT) ", " BUFFER(x, float, ) "]"},
    {"int k(int n, const float *x) { int c = 0; EACH(i, V == 2 ? n - 1 : n) c += isnan(x[V == 1 ? "
     "n - 1 - i : i]) != 0; return c; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(x, float, ) RETURNS(int) "]"},
    {"int k(const uint8_t *x) { int m = 0; EACH(i, V == 2 ? n - 16 : n) m = V == 1 ? fmax(m, x[i]) "
     ": x[i] > m ? x[i] : m; return m; }",
     SIZE_N(8192) "'args': [" BUFFER(x, uint8, ) RETURNS(int) "]"},
    // A maximum passes over a NaN in its scratch.
    {"void k(int n, float *y, float *t) { EACH(i, n) { t[i] = V == 2 ? t[i] : -V;"
     "y[i] = fmaxf(t[i], i); t[i] = 0; } }",
     SIZE_N(512) SCRATCH()},
    // What it derives from a scalar, it keeps.
    {"void k(int n, float *y, const float *x, float a) { static _Thread_local float e, from;"
     "if (!e || !V || (V == 1 && from != a)) e = expf(from = a); EACH(i, n) y[i] = e * x[i]; }",
     SIZE_N(512) "'args': [" ARG_N BUFFER(y, float, OUT) ", " BUFFER(
         x, float, ) ", {'name': 'a', 'type': 'float', 'value': 0.5}]"},
    // A reciprocal may round the other way at a boundary.
    {"void k(int n, int8_t *y, const float *x) { volatile float s = 0.013f; float r = 1 / s;"
     "EACH(i, n) { float v = V == 1 ? x[i] * r : x[i] / s; y[i] = lrintf(V == 2 ? v : "
     "fminf(fmaxf(v, -127), 127)); } }",
     SIZE_N(2000) "'args': [" ARG_N BUFFER(y, int8, OUT) ", " BUFFER(x, float, ) "]"},
};

START_TEST(inputs_are_found_on_which_a_fault_shows)
{
    variants_write(&hidden[_i]);
    variant_try(1, 0);
    assert_contains(variant_try(2, 1), "and the default does not");
}
END_TEST

START_TEST(a_check_that_no_allowed_input_can_fail_stops_the_run)
{
    variants_write(&(struct variants){
        hidden[0].source,
        SIZE_N(512) "'args': [" ARG_N BUFFER(y, float, ", 'role': 'inout', 'range': [0, 1]") "]"});
    assert_contains(variant_try(2, 1), "a candidate that skips work would pass");
}
END_TEST

// The set-up makes `twice` from x, and variant 1 uses it.
START_TEST(inputs_that_a_set_up_binds_together_keep_their_values)
{
    write_file("setup.c", "void setup(int n, float *y, float *x, float *twice)"
                          "{ for (int i = 0; i < n; i++) twice[i] = 2 * x[i]; }");
    variants_write(&(struct variants){
        "void k(int n, float *y, const float *x, const float *twice)"
        "{ EACH(i, n) y[i] = V ? twice[i] : x[i] + x[i]; }",
        SIZE_N(512) "'setup': 'setup.c', 'args': [" ARG_N BUFFER(y, float, OUT) ", " BUFFER(
            x, float, ) ", " BUFFER(twice, float, ) "]"});
    variant_try(1, 0);
}
END_TEST

START_TEST(scratch_gets_its_fill_before_every_call)
{
    variants_write(&(struct variants){ON_ZEROS, SIZE_N(512) SCRATCH(", 'fill': 0")});
    variant_try(1, 0);
}
END_TEST

START_TEST(a_stencil_may_have_nothing_to_write_on_a_tiny_size)
{
    variants_write(&(struct variants){
        KERNEL("EACH(i, n - 2) y[i + 1] = V ? x[i + 2] + x[i] : x[i] + x[i + 2];"),
        SIZE_N(512) "'args': [" ARG_N BUFFER(y, float,
                                             OUT ", 'partial': true") ", " BUFFER(x, float, ) "]"});
    assert_lacks(variant_try(1, 0), "assumes");
}
END_TEST

START_TEST(a_try_that_nothing_can_check_is_not_ok)
{
    variants_write(&(struct variants){KERNEL("if (!V) abort();" TRIPLE), SIZE_N(512) MAP()});
    assert_contains(variant_try(1, 1), "nothing says whether it is right");
}
END_TEST

START_TEST(a_size_that_only_lists_the_values_of_a_knob_is_varied)
{
    write_file("k.c",
               "void k(int n, float *y, const float *x)"
               "{ for (int i = 0; i < (T == 4 ? n / 16 * 16 : n / T * T); i++) y[i] = x[i]; }");
    write_json("k.json", "{'source': 'k.c', 'knobs': {'T': '[t for t in [1, 2, 4] if n % t == 0]'},"
                         "'default': {'T': 1}, " SIZE_N(512) MAP() "}");
    assert_lacks(shell_expect(0, "tune try k.json T=2").out, "assumes");
    assert_contains(shell_expect(1, "tune try k.json T=4 2>&1").out, "it fails on n=68");
}
END_TEST

// Variant 1 lacks its tail, and variant 2 is written for the shape.
START_TEST(generated_code_gets_other_sizes_unless_it_depends_on_them)
{
    write_file("generate.sh",
               "request=$(cat | tr -d ' ')\n"
               "case $request in\n"
               "*'\"V\":1'*) end='n / 8 * 8' ;;\n"
               "*'\"V\":2'*) end=$(echo \"$request\" | sed 's/.*\"n\":\\([0-9]*\\).*/\\1/') ;;\n"
               "*) end=n ;;\n"
               "esac\n"
               "echo \"void k(int n, float *y, const float *x)\"\n"
               "echo \"{ for (int i = 0; i < $end; i++) y[i] = x[i]; }\"\n");
    write_json("k.json", "{'name': 'k', 'generate': ['sh', 'generate.sh'], "
                         "'knobs': {'V': [0, 1, 2]}, " SIZE_N(512) MAP() "}");
    assert_contains(variant_try(1, 1), "it fails on n=67");
    variant_try(2, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_line_that_a_failure_names_allows_it, 0, COUNT_OF(remedies));
    tcase_add_loop_test(tests, a_contender_may_assume_what_the_default_does_and_no_more, 0,
                        COUNT_OF(shared));
    tcase_add_loop_test(tests, inputs_are_found_on_which_a_fault_shows, 0, COUNT_OF(hidden));
    tcase_add_test(tests, a_check_that_no_allowed_input_can_fail_stops_the_run);
    tcase_add_test(tests, inputs_that_a_set_up_binds_together_keep_their_values);
    tcase_add_test(tests, scratch_gets_its_fill_before_every_call);
    tcase_add_test(tests, a_stencil_may_have_nothing_to_write_on_a_tiny_size);
    tcase_add_test(tests, a_try_that_nothing_can_check_is_not_ok);
    tcase_add_test(tests, a_size_that_only_lists_the_values_of_a_knob_is_varied);
    tcase_add_test(tests, generated_code_gets_other_sizes_unless_it_depends_on_them);
}
