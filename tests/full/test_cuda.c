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

// Gives the kernel's symbol.
static const char *assert_cubin(const struct text *artifact)
{
    const char *cubin = artifact->data + strlen(artifact->data) + 2;
    Elf64_Ehdr header;
    memcpy(&header, cubin, sizeof header);
    ck_assert(memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_CUDA);
    size_t size = artifact->length - (cubin - artifact->data);
    const char *section = until_test_ends(xformat(".text.%s", artifact->data));
    ck_assert(memmem(cubin, size, section, strlen(section) + 1) && memmem(cubin, size, "sm_80", 5));
    return artifact->data;
}

START_TEST(the_example_compiles_to_a_cubin)
{
    shell_expect(0, "cp '" SOURCE_DIR "'/examples/conv_cuda/* .");
    char *members = until_test_ends(
        xformat("'compiler': '%s', %s", compilers[_i][0], read_file("convolve.json") + 1));
    *strrchr(members, '}') = '\0';
    struct build_rig rig = rig_for_a_gpu();
    rig_open(&rig, members);
    const struct build *build = rig_build(&rig, "TILE_X=2 TILE_Y=4 UNROLL=3", BUILD_DONE);
    ck_assert_str_eq(build->output.data, "");
    ck_assert_str_eq(assert_cubin(&build->artifact), "_Z8convolveILi2ELi4EEvPfPKf");
    ck_assert_str_eq(assert_cubin(builder_screen(rig.builder)), "screen");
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
    static const char *const headers[] = {"cuda_fp16.h", "stdio.h"};
    write_file("k.cu", until_test_ends(
                           xformat("#include <%s>\n__global__ void k(int *out) {}", headers[_i])));
    struct build_rig rig = rig_for_a_gpu();
    rig_open(&rig, "'source': 'k.cu', 'knobs': {}, 'flags': '-use_fast_math -std=c++11', " LAUNCH);
    assert_contains(rig_build(&rig, "", BUILD_DONE)->commands.data, compilers[_i][1]);
    rig_close(&rig);
}
END_TEST

START_TEST(our_declarations_of_the_driver_agree_with_its_header)
{
    shell_expect(0, "nvcc -cubin -I '" SOURCE_DIR "' '" SOURCE_DIR
                    "/tests/full/cuda/declarations.cu'");
}
END_TEST

void add_tests(TCase *tests)
{
    (void)tests;
    const char *need = "NVIDIA's CUDA toolkit, which Debian has only in non-free";
    setenv("PATH", until_test_ends(xformat("%s:/usr/local/cuda/bin", getenv("PATH"))), true);
    bool has_nvrtc = is_installed("tune-nvrtc");
    bool has_nvcc = is_installed("nvcc");
    TCase *groups[] = {optional_tests("nvrtc", has_nvrtc, need),
                       optional_tests("nvcc", has_nvcc, need)};
    for (int i = 0; i < (int)COUNT_OF(groups); i++) {
        tcase_add_loop_test(groups[i], the_example_compiles_to_a_cubin, i, i + 1);
        tcase_add_loop_test(
            groups[i], a_mistake_is_a_build_error_at_its_line_and_equal_code_is_equal, i, i + 1);
    }
    tcase_add_test(groups[1], our_declarations_of_the_driver_agree_with_its_header);
    tcase_add_loop_test(optional_tests("both", has_nvrtc && has_nvcc, need),
                        only_a_source_with_host_headers_goes_to_nvcc, 0, COUNT_OF(compilers));
}
