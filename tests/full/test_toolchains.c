// Building with what `./dev deps --full` adds: other languages, clang, cross compilers and distcc.
#include <netinet/in.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define KNOBS "'knobs': {'TILE': [1, 2, 3]}, " ONE_INT

static const char *const compilers[] = {"gcc", "g++", "clang", "clang++"};

START_TEST(builds_cxx_with_a_c_reference)
{
    write_file("k.cpp",
               "#include <numeric>\n#include <vector>\n"
               "extern \"C\" void k(int *out) {\n"
               "  static std::vector<int> v(10, TILE);\n"
               "  try { v.at(10); } catch (...) { *out = std::reduce(v.begin(), v.end()); }\n"
               "}");
    write_file("ref.c", "void k(int *out) { int new = 5; *out = new; }");
    struct build_rig rig = {0};
    rig_open(&rig, until_test_ends(xformat("'source': 'k.cpp', 'reference': 'ref.c', 'compiler': "
                                           "'%s', 'flags': ['-std=c++17', '-march=native', "
                                           "'-Werror'], " KNOBS,
                                           compilers[_i])));
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(rig_result(&rig, "TILE=2"), 20);
    }
    ck_assert_int_eq(rig_result(&rig, "TILE=3"), 30);
    assert_contains(rig.build.commands.data, "-include");
    ck_assert_str_eq(rig.build.output.data, "");
    int out = 0;
    artifact_call(builder_reference(rig.builder), (void *[]){&out});
    ck_assert_int_eq(out, 5);
    rig_close(&rig);
}
END_TEST

START_TEST(a_cxx_entry_may_throw_and_needs_no_c_linkage)
{
    write_file("k.cc", "void k(int *out) { try { throw TILE; } catch (int x) { *out = x; } }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.cc', " KNOBS);
    ck_assert_int_eq(rig_result(&rig, "TILE=1"), 1);
    ck_assert_int_eq(rig_result(&rig, "TILE=2"), 2);
    assert_lacks(rig.build.commands.data, "-lstdc++"); // The stubs suffice by now.
    rig_close(&rig);
}
END_TEST

START_TEST(builds_fortran_with_modules_and_scalars)
{
    write_file("sizes.f90", "module sizes\n integer, parameter :: width = TILE\nend module\n");
    write_file("k.f90", "subroutine k(out, n) bind(C)\n use sizes\n integer :: out(1)\n"
                        " integer, value :: n\n character(8) :: text\n"
                        " write(text, '(i0)') n * width\n out(1) = len_trim(text)\nend\n");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': ['sizes.f90', 'k.f90'], 'entry': 'k', 'knobs': {'TILE': [1, 3]},"
                   "'flags': ['-march=native'],"
                   "'args': [{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'},"
                   "{'name': 'n', 'type': 'int', 'value': 1}]");
    for (int i = 0; i < 2; i++) {
        int out = 0;
        artifact_call(&rig_build(&rig, i ? "TILE=3" : "TILE=1", BUILD_DONE)->artifact,
                      (void *[]){&out, &(int){400}});
        ck_assert_int_eq(out, 3 + i);
    }
    ck_assert(access("sizes.mod", F_OK) != 0);
    rig_close(&rig);
}
END_TEST

#if defined(__x86_64__)
// Builds the probe alone, for an architecture, and runs it on an emulated processor.
static const char *probe_emulated(const char *compiler, const char *emulator)
{
    write_file("probe.c", "#include <stdio.h>\n#include \"base/machine/cpu.h\"\n"
                          "int main(void) { struct strings f = {0}; puts(cpu_probe(0, &f));\n"
                          "printf(\"%s: %s \", cpu_abi(), strings_join(&f, \" \")); }");
    return shell_expect(
               0,
               "ln -sfn '%s/base' base && %s -D_GNU_SOURCE -static -I. probe.c base/machine/cpu*.c "
               "base/text.c base/strings.c base/alloc.c -lm && %s ./a.out",
               SOURCE_DIR, compiler, emulator)
        .out;
}

START_TEST(the_probe_describes_the_emulated_processor)
{
    const char *old = probe_emulated("gcc", "qemu-x86_64 -cpu Nehalem");
    assert_contains(old, " sse4.2 ");
    assert_lacks(old, " avx");
    assert_lacks(shell_expect(0, "qemu-x86_64 -cpu Haswell,-xsave ./a.out").out, " avx");

    const char *small = probe_emulated("aarch64-linux-gnu-gcc", "qemu-aarch64 -cpu cortex-a53");
    assert_contains(small, "Cortex-A53\naarch64-linux-gnu: neon ");
    assert_lacks(small, "sve");
    assert_contains(shell_expect(0, "qemu-aarch64 -cpu max ./a.out").out, " sve2 ");
}
END_TEST

START_TEST(cross_builds_run_on_the_workers_processor)
{
    write_file("k.c",
               "#include <arm_neon.h>\n#include <stdlib.h>\n"
               "void k(int *out) { int8x16_t v = vdupq_n_s8(TILE + (TILE > 2 ? rand() < 0 : 0));\n"
               "*out = vaddvq_s32(vdotq_s32(vdupq_n_s32(*out), v, v)); }");
    write_file("call.c",
               "#include <dlfcn.h>\nint main(void) { int out = 0;\n"
               "void (*call)(void **) = dlsym(dlopen(\"./k.so\", RTLD_NOW), \"tune_call\");"
               "call((void *[]){&out}); return out; }");
    shell_expect(0, "aarch64-linux-gnu-gcc call.c -o call");
    struct build_rig rig = {
        .device = device_copy(&(struct device){
            .backend = "cpu",
            .model = "Cortex-A76",
            .abi = "aarch64-linux-gnu",
            .features = "aes bf16 crc dotprod fp16 fp16fml i8mm lse neon rcpc sha2 sha3 sm4"})};
    rig_open(&rig, until_test_ends(xformat("'source': 'k.c', 'compiler': '%s', 'flags': "
                                           "['-march=native'], " KNOBS,
                                           _i ? "clang" : "gcc")));
    for (int tile = 2; tile <= 3; tile++) {
        const char *knob = until_test_ends(xformat("TILE=%d", tile));
        const struct text *artifact = &rig_build(&rig, knob, BUILD_DONE)->artifact;
        assert_ok(file_write("k.so", artifact->data, artifact->length, 0700, &rig.err), rig.err);
        shell_expect(16 * tile * tile, "qemu-aarch64 -L /usr/aarch64-linux-gnu ./call");
    }
    rig_close(&rig);
}
END_TEST
#endif

static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(bind(fd, (struct sockaddr *)&address, size) == 0 &&
              getsockname(fd, (struct sockaddr *)&address, &size) == 0);
    close(fd);
    return ntohs(address.sin_port);
}

START_TEST(distcc_compiles_on_its_server)
{
    int port = free_port();
    char *command = until_test_ends(
        xformat("exec distccd --daemon --no-detach --listen 127.0.0.1 --allow 127.0.0.1 --port %d "
                "--jobs 1 --enable-tcp-insecure --verbose --log-stderr 2> distccd.log",
                port));
    struct process server;
    struct build_rig rig = {0};
    assert_ok(process_start(
                  &server, &(struct process_options){.argv = (char *[]){"sh", "-c", command, NULL}},
                  (int[]){-1, -1, -1}, &rig.err),
              rig.err);
    shell_expect(0, "for i in $(seq 600); do grep -q 'listening on' distccd.log && exit; sleep "
                    "0.1; done; exit 1");
    setenv("DISTCC_HOSTS", until_test_ends(xformat("127.0.0.1:%d", port)), true);
    setenv("DISTCC_FALLBACK", "0", true);
    setenv("DISTCC_DIR", until_test_ends(realpath(".", NULL)), true);

    write_file("k.c", "void k(int *out) { *out = TILE; }");
    strings_add(&rig.launcher, "distcc");
    rig_open(&rig, "'source': 'k.c', 'flags': ['-march=native'], " KNOBS);
    ck_assert_int_eq(rig_result(&rig, "TILE=3"), 3);
    shell_expect(0, "for i in $(seq 600); do grep -q 'COMPILE_OK.* k.c' distccd.log && exit; sleep "
                    "0.1; done; exit 1");
    process_stop(&server);
    rig_close(&rig);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, builds_cxx_with_a_c_reference, 0, COUNT_OF(compilers));
    tcase_add_test(tests, a_cxx_entry_may_throw_and_needs_no_c_linkage);
    tcase_add_test(tests, builds_fortran_with_modules_and_scalars);
#if defined(__x86_64__)
    tcase_add_test(tests, the_probe_describes_the_emulated_processor);
    tcase_add_loop_test(tests, cross_builds_run_on_the_workers_processor, 0, 2);
#endif
    tcase_add_test(tests, distcc_compiles_on_its_server);
}
