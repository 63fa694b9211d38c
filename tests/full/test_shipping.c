// Libraries on other processors and on Windows, and of other languages. They assume an x86-64 host.
#include "tests/support/shipping.h"

#define NATIVE "'reference': 'plain.c', 'flags': ['-O3', '-march=native']"
#define WINDOWS "--target x86_64-w64-mingw32 --device all"
#define ARGS                                                               \
    "'shape': {'n': 64}, 'knobs': {'STEP': [1, 2, 4, 8]},"                 \
    "'args': [{'name': 'out', 'type': 'int', 'size': 'n', 'role': 'out'}," \
    "{'name': 'n', 'type': 'int', 'value': 'n'}]"

static void record_x86_winners(void)
{
    const struct device avx2 = {"cpu", "With AVX2", "x86_64-linux-gnu", .features = "avx avx2 fma"};
    const struct device sse4 = {"cpu", "With SSE4", "x86_64-linux-gnu",
                                .features = "sse4.1 sse4.2"};
    record_trial(&avx2, "n=64", "{\"STEP\":8}", 10);
    record_trial(&sse4, "n=64", "{\"STEP\":4}", 10);
}

static const char *emulate(const char *processor, const char *sizes)
{
    return shell_expect(0, "qemu-x86_64 -cpu %s ./main %s", processor, sizes).out;
}

START_TEST(one_binary_suits_old_and_new_processors)
{
    write_step_kernel(NATIVE);
    record_x86_winners();
    build_caller("");
    ck_assert_str_eq(emulate("Haswell", "64 1001"), "8 1 ");
    ck_assert_str_eq(emulate("Haswell,-xsave", "64 1001"), "4 1 "); // As if the OS saved no AVX.
    ck_assert_str_eq(emulate("Nehalem", "64 1001"), "4 1 ");
    ck_assert_str_eq(emulate("core2duo", "64 1001"), "1 1 ");
}
END_TEST

START_TEST(a_kernel_that_needs_avx_is_refused_where_there_is_none)
{
    write_step_kernel("'flags': ['-O2', '-mavx2']");
    shell_expect(0, "printf '#ifndef __AVX2__\\n#error needs AVX2\\n#endif\\n' >> k.c");
    assert_contains(build_caller("").err, "does not compile: error: #error needs AVX2");
    ck_assert_str_eq(emulate("Nehalem", "64"), "none ");
}
END_TEST

// Were `step` or `table` shared, one variant would run another's code.
static void write_cxx_kernel(const char *compiler)
{
    write_file("k.cc",
               "#include <vector>\n"
               "inline __attribute__((noinline)) int &step() { static int s = STEP; return s; }\n"
               "struct Table : std::vector<float> {\n"
               "  Table() : vector(64) { for (int i = 0; i < 64; i++) at(i) = 3 * i + 1; }\n"
               "} table;\n"
               "extern \"C\" int k(int *out, int n) {\n"
               "  try { for (int i = 0;; i++) out[i] = table.at(i); } catch (...) {}\n"
               "  return step();\n"
               "}\n");
    write_json("k.json", until_test_ends(xformat("{'source': 'k.cc', 'compiler': '%s', "
                                                 "'flags': ['-O3', '-march=native'], " ARGS "}",
                                                 compiler)));
    record_x86_winners();
}

START_TEST(cxx_variants_share_no_inline_function_or_constructor)
{
    write_cxx_kernel(_i ? "clang++" : "g++");
    build_caller("");
    ck_assert_str_eq(emulate("Haswell", "64"), "8 ");
    ck_assert_str_eq(emulate("Nehalem", "64"), "4 ");
    ck_assert_str_eq(emulate("core2duo", "64"), "1 ");
}
END_TEST

START_TEST(fortran_variants_keep_their_modules_apart)
{
    write_file("k.f90", "module sizes\n integer :: width = STEP\nend module\n"
                        "subroutine k(out, n) bind(C)\n use sizes\n integer, value :: n\n"
                        " integer :: out(n)\n out = 7\n if (n < 0) out = width\nend\n");
    write_json("k.json", "{'source': 'k.f90', " ARGS "}");
    write_file("main.c",
               "#include \"k.h\"\nint main(void) { int out[64]; k(out, 64); return out[63]; }");
    record_x86_winners();
    shell_expect(0, "tune build k.json --output libk.so --header k.h");
    shell_expect(7, "cc main.c -L. -lk && LD_LIBRARY_PATH=. ./a.out");
}
END_TEST

START_TEST(an_arm_library_goes_by_hwcaps)
{
    const struct device sve = {"cpu", "With SVE", "aarch64-linux-gnu", .features = "neon sve"};
    write_step_kernel(NATIVE);
    write_caller();
    record_x86_winners();
    record_trial(&sve, "n=64", "{\"STEP\":2}", 10);
    shell_expect(0, "tune build k.json --output libk.a --header k.h --target aarch64-linux-gnu "
                    "--device all && aarch64-linux-gnu-gcc -static main.c libk.a -o main");
    ck_assert_str_eq(shell_expect(0, "qemu-aarch64 -cpu max main 64 77").out, "2 1 ");
    ck_assert_str_eq(shell_expect(0, "qemu-aarch64 -cpu cortex-a53 main 64 77").out, "1 1 ");
}
END_TEST

static const char *run_on_windows(const char *command)
{
    return shell_expect(0,
                        "export WINEPREFIX=$PWD/../wine WINEDEBUG=-all; wine %s; s=$?; "
                        "wineserver -k; exit $s",
                        command)
        .out;
}

START_TEST(a_dll_has_the_right_exports_and_runs)
{
    if (_i) {
        write_cxx_kernel("g++");
    } else {
        write_step_kernel(NATIVE);
        record_x86_winners();
    }
    write_caller();
    shell_expect(0, "tune build k.json --output k.dll --header k.h " WINDOWS);
    const char *dump = "x86_64-w64-mingw32-objdump -p k.dll";
    ck_assert_str_eq(
        shell_expect(0, "%s | sed -n 's/^\t\\[ *[0-9]*\\] \\(\\w*\\)$/\\1/p'", dump).out,
        "k\nk_variant\n");
    assert_lacks(shell_expect(0, "%s | grep 'DLL Name'", dump).out, "lib");
    shell_expect(0, "x86_64-w64-mingw32-gcc main.c k.dll.a -o main.exe");
    ck_assert_str_eq(run_on_windows("main.exe 64 1001"), _i ? "8 none " : "8 1 ");
}
END_TEST

START_TEST(cmake_cross_builds_a_dll)
{
    write_step_kernel(NATIVE);
    write_caller();
    record_x86_winners();
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
                                 "find_package(Tune REQUIRED)\n"
                                 "tune_add_library(k SHARED SPEC k.json DEVICE SSE4)\n"
                                 "add_executable(main main.c)\ntarget_link_libraries(main k)\n");
    shell_expect(0, "cmake -B b -DTune_DIR='" BUILD_DIR "' -DCMAKE_SYSTEM_NAME=Windows "
                    "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc && cmake --build b >&2");
    shell_expect(0, "cp b/tuned/k/k.dll b");
    ck_assert_str_eq(run_on_windows("b/main.exe 64 63"), "4 1 ");
}
END_TEST

START_TEST(cmake_cross_builds_an_object_that_sets_its_threads)
{
    const struct device sve = {"cpu", "With SVE", "aarch64-linux-gnu", .features = "neon sve"};
    write_step_kernel(NATIVE ", 'threads': 2");
    record_trial(&sve, "n=64", "{\"STEP\":2}", 10);
    write_file("main.c",
               "int k(int *, int);\nint main(void) { int out[64]; return k(out, 64); }\n");
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n"
                                 "find_package(Tune REQUIRED)\nadd_executable(main main.c)\n"
                                 "tune_apply(main SPEC k.json DEVICE SVE STRICT)\n");
    shell_expect(0, "cmake -B b -DTune_DIR='" BUILD_DIR "' -DCMAKE_SYSTEM_NAME=Linux "
                    "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_EXE_LINKER_FLAGS=-static && "
                    "cmake --build b >&2");
    shell_expect(2, "qemu-aarch64 -cpu max b/main");
}
END_TEST

START_TEST(long_is_refused_for_windows)
{
    write_step_kernel("");
    shell_expect(0, "sed -i 's/int calls/long calls/' k.c");
    assert_contains(shell_expect(1, "tune build k.json --output k.dll " WINDOWS).err,
                    "32 on Windows");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_binary_suits_old_and_new_processors);
    tcase_add_test(tests, a_kernel_that_needs_avx_is_refused_where_there_is_none);
    tcase_add_loop_test(tests, cxx_variants_share_no_inline_function_or_constructor, 0, 2);
    tcase_add_test(tests, fortran_variants_keep_their_modules_apart);
    tcase_add_test(tests, an_arm_library_goes_by_hwcaps);
    tcase_add_loop_test(tests, a_dll_has_the_right_exports_and_runs, 0, 2);
    tcase_add_test(tests, cmake_cross_builds_a_dll);
    tcase_add_test(tests, cmake_cross_builds_an_object_that_sets_its_threads);
    tcase_add_test(tests, long_is_refused_for_windows);
}
