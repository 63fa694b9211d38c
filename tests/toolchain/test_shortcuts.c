// What makes builds quicker must not change what they make.
#include "base/file.h"
#include "tests/support/rig.h"
#include "tests/support/shell.h"
#include "toolchain/cpu/compiler.h"

#if defined(__x86_64__)
#define INTRINSICS "#include <emmintrin.h>\n"
#else
#define INTRINSICS "#include <arm_neon.h>\n"
#endif

#define KNOBS "'knobs': {'TILE': [1, 2, 3]}, " ONE_INT

static const struct {
    const char *helper;
    const char *flag;
    int value;    // For TILE=3.
    int compiled; // Times, for three candidates.
} helpers[] = {
    {"#include <stdlib.h>\nint helper(void) { return 7; /* TILE */ }", "-O2", 7, 1},
    {"int helper(void) { return TILE; }", "-O2", 3, 3},
    {"#include \"my tile.h\"\nint helper(void) { return SIZE; }", "-O2", 3, 3},
    {"#define J(a, b) a##b\nint helper(void) { return J(TI, LE); }", "-O2", 3, 3},
    {"#define J(a, b) a##b\nint helper(void) { return J(1, 2); }", "-O2", 12, 1},
    {"int helper(void) { return SIZE; }", "-DSIZE=TILE", 3, 3},
    {"int helper(void) { return SIZE; }", "-DSIZE={TILE}", 3, 3},
};

START_TEST(a_source_is_compiled_once_if_no_knob_reaches_it)
{
    write_file("k.c", "int helper(void); void k(int *out) { *out = 100 * TILE + helper(); }");
    write_file("helper.c", helpers[_i].helper);
    write_file("my tile.h", "#define SIZE TILE");
    write_script("launcher", "echo \"$*\" >> log; exec \"$@\"");
    struct build_rig rig = {0};
    strings_add(&rig.launcher, "./launcher");
    rig_open(&rig, until_test_ends(xformat("'source': ['k.c', 'helper.c'], 'flags': ['%s'], " KNOBS,
                                           helpers[_i].flag)));
    rig_build(&rig, "TILE=1", BUILD_DONE);
    rig_build(&rig, "TILE=2", BUILD_DONE);
    ck_assert_int_eq(rig_result(&rig, "TILE=3"), 300 + helpers[_i].value);
    assert_contains(rig.build.commands.data, "-c helper.c");
    ck_assert_int_eq(count_lines(shell_expect(0, "grep helper.c log").out), helpers[_i].compiled);
    assert_lacks(read_file("log"), "-shared");
    rig_close(&rig);
}
END_TEST

static const struct {
    const char *start;
    bool precompiled;
} beginnings[] = {
    {"// Copyright.\n#include <stddef.h>\n" INTRINSICS, true},
    {"#include \"common.h\"\n", true},
    {"#include <stdlib.h>\n", false},
    {"#define _GNU_SOURCE\n" INTRINSICS, false},
    {"#pragma pack(1)\n" INTRINSICS, false},
    {"/*\n" INTRINSICS "*/\n", false},
};

START_TEST(a_precompiled_header_changes_no_byte)
{
    write_file("common.h", "#pragma once\n" INTRINSICS);
    write_file("k.c", until_test_ends(
                          xformat("%svoid k(int *out) { *out = TILE; }", beginnings[_i].start)));
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'shape': {'SIZE': 4}, " KNOBS);
    const struct text *artifact = &rig_build(&rig, "", BUILD_DONE)->artifact;
    struct digest first = digest_of(artifact->data, artifact->length);
    assert_lacks(rig.build.commands.data, "-include");
    for (int i = 0; i < 3; i++) {
        rig_build(&rig, "", BUILD_DONE);
    }
    struct digest last = digest_of(artifact->data, artifact->length);
    ck_assert(digest_equal(&first, &last));
    ck_assert_int_eq(strstr(rig.build.commands.data, "-include") != NULL,
                     beginnings[_i].precompiled);
    rig_close(&rig);
}
END_TEST

START_TEST(a_candidate_that_clashes_with_the_precompiled_header_still_builds)
{
    write_file("k.c", "#if TILE == 1\n" INTRINSICS "#else\nint __m128, float32x4_t;\n#endif\n"
                      "void k(int *out) { *out = TILE; }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', " KNOBS);
    for (int i = 0; i < 4; i++) {
        rig_build(&rig, "TILE=1", BUILD_DONE);
    }
    assert_contains(rig.build.commands.data, "-include");
    ck_assert_int_eq(rig_result(&rig, "TILE=2"), 2);
    ck_assert_str_eq(rig.build.output.data, "");
    rig_close(&rig);
}
END_TEST

START_TEST(native_gives_the_code_that_the_compiler_would)
{
    write_file("k.c", "void k(int *out) { for (int i = 0; i < 999; i++) out[i] *= i + TILE; }");
    write_script("launcher", "\"$@\" && for last; do :; done && cp \"$last\" ours.o");
    struct build_rig rig = {0};
    strings_add(&rig.launcher, "./launcher");
    rig_open(&rig, "'source': 'k.c', 'flags': ['-O3', '-march=native'], " KNOBS);
    rig_build(&rig, "", BUILD_DONE);
    shell_expect(0, "gcc -O3 -march=native -fPIC -fvisibility=hidden -ffunction-sections "
                    "-fdata-sections -DTILE=1 -c k.c && "
                    "cmp k.o ours.o");
    rig_close(&rig);
}
END_TEST

// memcpy and expf have older versions, which a symbol without one would be bound to.
START_TEST(stubs_bind_what_the_real_libraries_would)
{
    write_file("k.c",
               "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
               "void k(int *out) { volatile size_t size = sizeof *out; volatile float zero = 0;\n"
               "    int *volatile copy = malloc(size); *copy = TILE * expf(zero) + !stderr;\n"
               "    if (TILE > 1) *copy += logf(1 + zero) + atoi(\"0\");\n"
               "    memcpy(out, copy, size); free(copy); }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', " KNOBS);
    const struct text *artifact = &rig_build(&rig, "TILE=1", BUILD_DONE)->artifact;
    struct digest first = digest_of(artifact->data, artifact->length);
    ck_assert_int_eq(rig_result(&rig, "TILE=1"), 1);
    struct digest second = digest_of(artifact->data, artifact->length);
    ck_assert(digest_equal(&first, &second));
    rig_build(&rig, "TILE=2", BUILD_DONE);
    ck_assert_int_eq(rig_result(&rig, "TILE=3"), 3);
    assert_contains(rig.build.commands.data, ".stub");
    assert_lacks(rig.build.commands.data, " -lm");
    assert_ok(file_write("ours.so", artifact->data, artifact->length, 0600, &rig.err), rig.err);
    shell_expect(0, "gcc -O3 -fPIC -shared -DTILE=3 k.c -lm -o plain.so");
    const char *ours = shell_expect(0, "nm -D ours.so | grep ' U '").out;
    assert_contains(ours, "@");
    ck_assert_str_eq(ours, shell_expect(0, "nm -D plain.so | grep ' U '").out);
    assert_lacks(shell_expect(0, "readelf -d ours.so").out, "stub");
    rig_close(&rig);
}
END_TEST

START_TEST(a_missing_symbol_is_an_error_with_stubs_too)
{
    write_file("k.c", "#include <stdlib.h>\nint missing(void);\n"
                      "void k(int *out) { *out = TILE == 1 ? rand() : missing(); }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', " KNOBS);
    rig_build(&rig, "TILE=1", BUILD_DONE);
    assert_contains(rig_build(&rig, "TILE=2", BUILD_ERROR)->output.data, "missing");
    rig_close(&rig);
}
END_TEST

static char *stamp_of(const char *program)
{
    return until_test_ends(compiler_stamp(&(struct compiler){.program = (char *)program},
                                          &(struct spec){.folder = "."}));
}

START_TEST(only_a_real_compilers_file_vouches_for_its_version)
{
    shell_expect(0, "cp /bin/true gcc-12 && ln -s /bin/true gcc-cached");
    write_script("gcc-script", "exec gcc \"$@\"");
    ck_assert_ptr_null(stamp_of("./gcc-script"));
    ck_assert_ptr_null(stamp_of("./gcc-cached"));
    const char *before = stamp_of("./gcc-12");
    ck_assert_str_eq(before, stamp_of("./gcc-12"));
    shell_expect(0, "cp /bin/true new && mv new gcc-12");
    ck_assert_str_ne(before, stamp_of("./gcc-12"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_source_is_compiled_once_if_no_knob_reaches_it, 0,
                        COUNT_OF(helpers));
    tcase_add_loop_test(tests, a_precompiled_header_changes_no_byte, 0, COUNT_OF(beginnings));
    tcase_add_test(tests, a_candidate_that_clashes_with_the_precompiled_header_still_builds);
    tcase_add_test(tests, native_gives_the_code_that_the_compiler_would);
    tcase_add_test(tests, stubs_bind_what_the_real_libraries_would);
    tcase_add_test(tests, a_missing_symbol_is_an_error_with_stubs_too);
    tcase_add_test(tests, only_a_real_compilers_file_vouches_for_its_version);
}
