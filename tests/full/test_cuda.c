// What can be known of CUDA without a GPU. The contract test runs kernels where there is one.
#include <elf.h>

#include "base/process.h"
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define LAUNCH "'global': [1], 'local': [1], " ONE_INT

static const char *const compilers[][2] = {{"nvrtc", "tune-nvrtc"}, {"nvcc", "nvcc"}};

static bool is_installed(const char *program)
{
    struct process_result result;
    char *const argv[] = {(char *)program, "--version", NULL};
    bool found =
        process_run(&(struct process_options){.argv = argv}, &result, &(struct error){0}) &&
        result.exit_status == 0;
    process_result_clear(&result);
    return found;
}

static struct build_rig rig_for_a_gpu(void)
{
    struct build_rig rig = {0};
    device_probe_cpu(&rig.device);
    xstrset(&rig.device.backend, "cuda");
    xstrset(&rig.device.features, "sm_80");
    return rig;
}

// Gives the kernels' symbols.
static const char *assert_cubin(const struct text *artifact)
{
    const char *cubin = artifact->data + strlen(artifact->data) + 2;
    Elf64_Ehdr header;
    memcpy(&header, cubin, sizeof header);
    ck_assert(memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_CUDA);
    size_t size = artifact->length - (cubin - artifact->data);
    struct strings symbols = strings_of_lines(artifact->data);
    for (size_t i = 0; i < symbols.count; i++) {
        const char *section = until_test_ends(xformat(".text.%s", symbols.items[i]));
        ck_assert_msg(memmem(cubin, size, section, strlen(section) + 1), "no %s", section);
    }
    strings_clear(&symbols);
    ck_assert(memmem(cubin, size, "sm_80", 5));
    return artifact->data;
}

static void open_example(struct build_rig *rig, const char *folder, const char *compiler)
{
    const char *spec =
        shell_expect(0, "cp '" SOURCE_DIR "'/examples/%s/* . && cat *.json", folder).out;
    char *members = until_test_ends(xformat("'compiler': '%s', %s", compiler, spec + 1));
    *strrchr(members, '}') = '\0';
    rig_open(rig, members);
}

// Its knob BLOCK_THREADS is named like a parameter of CUB's.
START_TEST(the_example_of_two_kernels_compiles_with_its_reference)
{
    struct build_rig rig = rig_for_a_gpu();
    open_example(&rig, "sum_cuda", compilers[_i][0]);
    const struct build *build = rig_build(&rig, "BLOCK_THREADS=128", BUILD_DONE);
    ck_assert_str_eq(build->output.data, "");
    ck_assert_str_eq(assert_cubin(&build->artifact), "_Z9sum_partsPfPKfi\n_Z6finishPfPKf");
    ck_assert_str_eq(assert_cubin(builder_reference(rig.builder)), "_Z3sumPfPKfi");
    rig_close(&rig);
}
END_TEST

START_TEST(nvccs_flags_and_a_macro_n_do_not_break_a_build)
{
    write_file("k.cu", "#include <cuda_pipeline.h>\n__global__ void k(int *out) { *out = N; }\n"
                       "static_assert(__LINE__ == 3 && N == 5, \"\");");
    struct build_rig rig = rig_for_a_gpu();
    rig_open(&rig,
             until_test_ends(xformat(
                 "'source': 'k.cu', 'compiler': '%s', 'shape': {'N': 5}, 'flags': '-O3 -g "
                 "-std c++17 -Xcompiler -fPIC -Xptxas -O2 -gencode arch=compute_75,code=sm_75 "
                 "-gencode=arch=compute_90,code=sm_90', " LAUNCH,
                 compilers[_i][0])));
    assert_cubin(&rig_build(&rig, "", BUILD_DONE)->artifact);
    assert_contains(rig.build.commands.data, "-std=c++17 -Xptxas=-O2 -arch=sm_80");
    rig_close(&rig);
}
END_TEST

START_TEST(the_example_compiles_to_a_cubin)
{
    struct build_rig rig = rig_for_a_gpu();
    open_example(&rig, "conv_cuda", compilers[_i][0]);
    const struct build *build = rig_build(&rig, "TILE_X=2 TILE_Y=4 UNROLL=3", BUILD_DONE);
    ck_assert_str_eq(build->output.data, "");
    ck_assert_str_eq(assert_cubin(&build->artifact), "_Z8convolveILi2ELi4EEvPfPKf");
    ck_assert_str_eq(assert_cubin(builder_screen(rig.builder)), "screen\nspin");
    ck_assert(builder_reference(rig.builder)->length > 0);
    rig_close(&rig);
}
END_TEST

START_TEST(a_mistake_is_a_build_error_at_its_line_and_equal_code_is_equal)
{
    write_file("k.cu", "namespace n {\n__global__ void k(int *out) { *out = 1 / (N < 3 ? 1 : 2);\n"
                       "static_assert(N != 3, \"not three\"); } }");
    struct build_rig rig = rig_for_a_gpu();
    rig_open(&rig, until_test_ends(xformat("'source': 'k.cu', 'entry': 'n::k', 'compiler': '%s', "
                                           "'knobs': {'N': [1, 2, 3]}, " LAUNCH,
                                           compilers[_i][0])));
    assert_contains(rig_build(&rig, "N=3", BUILD_ERROR)->output.data, "k.cu(3)");
    const struct text *artifact = &rig_build(&rig, "N=1", BUILD_DONE)->artifact;
    struct digest first = digest_of(artifact->data, artifact->length);
    rig_build(&rig, "N=2", BUILD_DONE);
    struct digest second = digest_of(artifact->data, artifact->length);
    ck_assert(digest_equal(&first, &second));
    rig_close(&rig);
}
END_TEST

START_TEST(only_a_source_with_host_headers_goes_to_nvcc)
{
    static const char *const headers[] = {"cuda_fp16.h", "cub/cub.cuh"};
    write_file("k.cu", until_test_ends(
                           xformat("#include <%s>\n__global__ void k(int *out) {}", headers[_i])));
    struct build_rig rig = rig_for_a_gpu();
    rig_open(&rig, "'source': 'k.cu', 'knobs': {}, 'flags': '-use_fast_math -std=c++17', " LAUNCH);
    assert_contains(rig_build(&rig, "", BUILD_DONE)->commands.data, compilers[_i][1]);
    rig_close(&rig);
}
END_TEST

START_TEST(nvrtc_does_not_start_the_driver)
{
    write_file("k.cu", "__global__ void k(int *out) {}");
    const char *loaded =
        shell_expect(0, "LD_DEBUG=libs tune-nvrtc k.cu k cubin list -arch=sm_80").err;
    assert_contains(loaded, "libnvrtc");
    assert_lacks(loaded, "libcuda.so");
}
END_TEST

START_TEST(our_declarations_of_the_driver_agree_with_its_header)
{
    shell_expect(0, "nvcc -cubin -I '" SOURCE_DIR "' '" SOURCE_DIR
                    "/tests/full/cuda/declarations.cu'");
}
END_TEST

// Its host code includes CUB, and has macros named N and BLOCK_THREADS.
START_TEST(tune_apply_builds_the_kernel_into_a_program)
{
    write_file("k.cu", "#include <cub/cub.cuh>\n#include <cuda_pipeline.h>\n"
                       "template <int n> __global__ void k(int *out) { *out = n; }\n"
                       "int threads() { return N * BLOCK_THREADS; }");
    write_json("k.json", "{'source': 'k.cu', 'entry': 'k<N>', 'shape': {'N': 2}, "
                         "'knobs': {'BLOCK_THREADS': [32, 64]}, 'flags': ['-O3'], " LAUNCH "}");
    write_file("main.cu",
               "#include <stdio.h>\n#include \"k.tuned.h\"\nint threads();\n"
               "template <int n> __global__ void k(int *out);\n"
               "int main(int count, char **) { if (count > 1) k<N><<<1, BLOCK_THREADS>>>(0);"
               "printf(\"%d\", threads()); }");
    write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p CUDA)\n"
                                 "find_package(Tune REQUIRED)\nadd_executable(p main.cu k.cu)\n"
                                 "tune_apply(p SPEC k.json)");
    shell_expect(
        0, "cmake -GNinja -B out -DCMAKE_CUDA_ARCHITECTURES=80 . >&2 && cmake --build out >&2");
    ck_assert_str_eq(shell_expect(0, "out/p").out, "64");
}
END_TEST

void add_tests(TCase *tests)
{
    (void)tests;
    const char *need = "NVIDIA's CUDA toolkit, which Debian has only in non-free";
    const char *toolkit = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "/usr/local/cuda";
    setenv("PATH", until_test_ends(xformat("%s:%s/bin", getenv("PATH"), toolkit)), true);
    bool has_nvrtc = is_installed("tune-nvrtc");
    bool has_nvcc = is_installed("nvcc");
    TCase *groups[] = {optional_tests("nvrtc", has_nvrtc, need),
                       optional_tests("nvcc", has_nvcc, need)};
    for (int i = 0; i < (int)COUNT_OF(groups); i++) {
        tcase_add_loop_test(groups[i], the_example_compiles_to_a_cubin, i, i + 1);
        tcase_add_loop_test(groups[i], the_example_of_two_kernels_compiles_with_its_reference, i,
                            i + 1);
        tcase_add_loop_test(groups[i], nvccs_flags_and_a_macro_n_do_not_break_a_build, i, i + 1);
        tcase_add_loop_test(
            groups[i], a_mistake_is_a_build_error_at_its_line_and_equal_code_is_equal, i, i + 1);
    }
    tcase_add_test(groups[1], tune_apply_builds_the_kernel_into_a_program);
    tcase_add_test(groups[0], nvrtc_does_not_start_the_driver);
    tcase_add_test(groups[1], our_declarations_of_the_driver_agree_with_its_header);
    tcase_add_loop_test(optional_tests("both", has_nvrtc && has_nvcc, need),
                        only_a_source_with_host_headers_goes_to_nvcc, 0, COUNT_OF(compilers));
}
