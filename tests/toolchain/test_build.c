#include <dlfcn.h>

#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define KERNEL "'source': 'k.c', 'knobs': {'A': [1, 2, 3]}, " ONE_INT

START_TEST(passes_buffers_scalars_knobs_and_shape)
{
    write_file("k.c", "void k(double *out, signed char c, float f, long n, const short *in)\n"
                      "{ *out = (double)c + f + n + in[0] + T_A + T_WIDE + T_S_1; }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'macro_prefix': 'T_', 'shape': {'WIDE': 1000, 'n': 5},"
                   "'knobs': {'A': [10, 20], 'S': {'split': 8, 'parts': 2}}, 'args': ["
                   "{'name': 'out', 'type': 'double', 'size': 1, 'role': 'out'},"
                   "{'name': 'c', 'type': 'int8', 'value': 1},"
                   "{'name': 'f', 'type': 'float', 'value': 1},"
                   "{'name': 'n', 'type': 'int64', 'value': 'n'},"
                   "{'name': 'in', 'type': 'int16', 'size': 1}]");
    double out = 0;
    artifact_call(
        &rig_build(&rig, "A=20 S=2,4", BUILD_DONE)->artifact,
        (void *[]){&out, &(int8_t){-3}, &(float){0.5F}, &(int64_t){1LL << 40}, &(int16_t){100}});
    ck_assert_double_eq(out, -3 + 0.5 + 0x1p40 + 100 + 20 + 1000 + 4);
    rig_close(&rig);
}
END_TEST

START_TEST(equal_code_gives_equal_bytes_and_leaves_no_files)
{
    write_file("k.c", _i ? "int rand(void); void k(int *out) { *out = rand() + (A > 2); }"
                         : "void k(int *out) { *out = A > 2; }");
    struct build_rig rig = {0};
    rig_open(&rig, KERNEL ", 'flags': ['-g']");
    const char *before = NULL; // The first build may leave what later ones share.
    struct digest digests[3];
    for (int i = 0; i < 3; i++) {
        const char *knob = until_test_ends(xformat("A=%d", i + 1));
        const struct text *artifact = &rig_build(&rig, knob, BUILD_DONE)->artifact;
        digests[i] = digest_of(artifact->data, artifact->length);
        before = before ? before : shell_expect(0, "find 'build folder'").out;
    }
    ck_assert(digest_equal(&digests[0], &digests[1]));
    ck_assert(!digest_equal(&digests[0], &digests[2]));
    ck_assert_str_eq(shell_expect(0, "find 'build folder'").out, before);
    rig_close(&rig);
}
END_TEST

START_TEST(names_of_the_c_library_bind_to_the_kernel)
{
    write_file("k.c", "extern int daylight; int rand(void);\n"
                      "void sleep(int *out) { *out = daylight + rand() + A; }");
    write_file("more.c", "#pragma GCC visibility push(default)\n"
                         "int daylight = 700; int rand(void) { return 40; }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': ['k.c', 'more.c'], 'entry': 'sleep', 'knobs': {'A': [1]}, " ONE_INT);
    ck_assert_int_eq(rig_result(&rig, ""), 741);
    rig_close(&rig);
}
END_TEST

START_TEST(a_missing_entry_or_symbol_is_a_build_error)
{
    write_file("k.c", "int nowhere(void);\n"
                      "#if A == 1\n#define sleep doze\n#endif\n"
                      "void sleep(int *out) { *out = A == 2 ? nowhere() : 0; }");
    struct build_rig rig = {0};
    rig_open(&rig, KERNEL ", 'entry': 'sleep'");
    assert_contains(rig_build(&rig, "A=1", BUILD_ERROR)->output.data, "no function 'sleep'");
    assert_contains(rig_build(&rig, "A=2", BUILD_ERROR)->output.data, "nowhere");
    assert_lacks(rig.build.output.data, "no function");
    ck_assert_int_eq(rig_result(&rig, "A=3"), 0);
    rig_close(&rig);
}
END_TEST

START_TEST(links_the_c_and_maths_libraries_when_needed)
{
    write_file("k.c", "#include <math.h>\n#include <stdlib.h>\n"
                      "void k(int *out) { *out = cbrt(*out * -27.0) + atoi(\"40\") + A; }");
    struct build_rig rig = {0};
    rig_open(&rig, KERNEL);
    ck_assert_int_eq(rig_result(&rig, ""), 44);
    ck_assert_str_eq(rig.build.output.data, "");
    rig_close(&rig);
}
END_TEST

static const char *const libraries[] = {
    "'libraries': ['./libone.a', './libtwo.so', 'm']",
    "'libraries': ['one', 'two'], 'flags': ['-L.']",
    "'flags': ['-L', '.', '-lone', '-l', 'two']",
};

START_TEST(links_archives_and_leaves_shared_libraries_to_the_worker)
{
    write_file("one.c", "int one(void) { return 100; }");
    write_file("two.c", "int two(void) { return 20; }");
    shell_expect(0, "gcc -fPIC -c one.c && ar rc libone.a one.o && "
                    "gcc -shared -fPIC two.c -o libtwo.so");
    write_file("k.c", "int one(void), two(void), three(void);\n"
                      "void k(int *out) { *out = one() + two() + (A == 3 ? three() : A); }");
    struct build_rig rig = {0};
    rig_open(&rig, until_test_ends(xformat(KERNEL ", %s", libraries[_i])));
    const struct text *artifact = &rig_build(&rig, "", BUILD_DONE)->artifact;
    ck_assert(!memmem(artifact->data, artifact->length, "libtwo", 6));
    ck_assert(dlopen("./libtwo.so", RTLD_NOW | RTLD_GLOBAL));
    ck_assert_int_eq(rig_result(&rig, "A=2"), 122);
    assert_contains(rig_build(&rig, "A=3", BUILD_ERROR)->output.data, "three");
    rig_close(&rig);
}
END_TEST

START_TEST(knobs_reference_candidate_flags)
{
    write_file("k.c", "#ifndef __OPTIMIZE__\n#define __OPTIMIZE__ 0\n#endif\n"
                      "#ifndef X\n#define X 0\n#define Y 0\n#endif\n"
                      "void k(int *out) { int z[] = Z; *out = __OPTIMIZE__ + X + Y + z[0]; }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'flags': ['-O{LEVEL}', '{MORE}', '-DZ={0}'], 'knobs': "
                   "{'LEVEL': [0, 2], 'MORE': ['-DX=10 -DY=100', '']}, " ONE_INT);
    ck_assert_int_eq(rig_result(&rig, "LEVEL=0"), 110);
    ck_assert_int_eq(rig_result(&rig, "LEVEL=2 MORE="), 1);
    rig_close(&rig);
}
END_TEST

START_TEST(optimises_and_enables_threads_without_being_told)
{
    write_file("k.c",
               "#include <omp.h>\n"
               "void k(int *out) { *out = __OPTIMIZE__ + (_OPENMP > 0) + omp_get_level(); }");
    struct build_rig rig = {0};
    rig_open(&rig, KERNEL ", 'threads': 'A'");
    ck_assert_int_eq(rig_result(&rig, ""), 2);
    rig_close(&rig);
}
END_TEST

START_TEST(the_reference_and_set_up_get_the_default_macros)
{
    write_file("k.c", "void k(int *out) { *out = A; }");
    write_file("ref.c", "void k(int *out) { *out = A * N; }");
    write_file("set up.c", "void setup(int *out) { *out = A + N; }");
    struct build_rig rig = {0};
    rig_open(&rig, KERNEL ", 'shape': {'N': 10}, 'default': {'A': 3}, 'reference': 'ref.c',"
                          "'setup': 'set up.c'");
    int out = 0;
    artifact_call(builder_reference(rig.builder), (void *[]){&out});
    ck_assert_int_eq(out, 30);
    artifact_call(builder_setup(rig.builder), (void *[]){&out});
    ck_assert_int_eq(out, 13);
    rig_close(&rig);
}
END_TEST

START_TEST(a_broken_reference_is_an_input_error_that_quotes_the_compiler)
{
    write_file("k.c", "void k(int *out) { *out = A; }");
    write_file("ref.c", "void k(int *out) { *out = undeclared; }");
    struct build_rig rig = {0};
    ck_assert(!rig_try_open(&rig, KERNEL ", 'reference': 'ref.c'"));
    ck_assert_int_eq(rig.err.kind, ERROR_INPUT);
    assert_contains(rig.err.message, "build the reference 'ref.c': ref.c");
    assert_contains(rig.err.message, "undeclared");
    rig_close(&rig);
}
END_TEST

START_TEST(odd_file_names_and_line_ends_build_alike)
{
    write_file("-caf\xc3\xa9 k.c", "\xef\xbb\xbf#include \"my h.h\"\r\n"
                                   "void k(int *out)\r\n{\r\n*out = A + B;\r\n}\r\n");
    write_file("my headers/my h.h", "#define B 5\r\n");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': '-caf\xc3\xa9 k.c', 'entry': 'k', 'include': ['my headers'],"
                   "'knobs': {'A': [1]}, " ONE_INT);
    ck_assert_int_eq(rig_result(&rig, ""), 6);
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, passes_buffers_scalars_knobs_and_shape);
    tcase_add_loop_test(tests, equal_code_gives_equal_bytes_and_leaves_no_files, 0, 2);
    tcase_add_test(tests, names_of_the_c_library_bind_to_the_kernel);
    tcase_add_test(tests, a_missing_entry_or_symbol_is_a_build_error);
    tcase_add_test(tests, links_the_c_and_maths_libraries_when_needed);
    tcase_add_loop_test(tests, links_archives_and_leaves_shared_libraries_to_the_worker, 0,
                        COUNT_OF(libraries));
    tcase_add_test(tests, knobs_reference_candidate_flags);
    tcase_add_test(tests, optimises_and_enables_threads_without_being_told);
    tcase_add_test(tests, the_reference_and_set_up_get_the_default_macros);
    tcase_add_test(tests, a_broken_reference_is_an_input_error_that_quotes_the_compiler);
    tcase_add_test(tests, odd_file_names_and_line_ends_build_alike);
}
