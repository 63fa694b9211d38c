// What only a real GPU can show: the contract, the audit, the examples, and that our times are
// true.
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "tests/gpu/devices.h"
#include "tests/support/contract.h"
#include "tests/support/rig.h"

static const struct dialect {
    const char *backend;
    const char *contract;
    const char *source;
    const char *prelude;
    const char *examples[3];
} dialects[] = {
    {"cuda",
     "CUDA",
     "k.cu",
     "#define KERNEL __global__\n#define GLOBAL\n#define ID (blockIdx.x * blockDim.x + "
     "threadIdx.x)\n",
     {"conv_cuda/convolve.json --shape WIDTH=500,HEIGHT=300",
      "sum_cuda/sum.json --shape n=100003"}},
    {"opencl",
     "OpenCL",
     "k.cl",
     "#define KERNEL __kernel\n#define GLOBAL __global\n#define ID get_global_id(0)\n",
     {"gemm_opencl/gemm.json --shape M=128,N=128,K=128"}},
};

static struct test_device devices[COUNT_OF(dialects)];

static void write_kernel(const struct dialect *dialect, const char *parameters, const char *body)
{
    write_file(dialect->source, until_test_ends(xformat("%sKERNEL void k(%s) { %s }",
                                                        dialect->prelude, parameters, body)));
}

START_TEST(there_is_a_gpu)
{
    ck_assert_msg(devices[0].option || devices[1].option, "this needs %s; or %s",
                  devices[0].absence, devices[1].absence);
}
END_TEST

START_TEST(each_candidate_gets_its_status_and_the_next_is_sound)
{
    const struct contract *found = contracts;
    while (strcmp(found->name, dialects[_i].contract) != 0) {
        found++;
    }
    struct contract contract = *found;
    contract.options = devices[_i].option;
    contract_check(&contract);
}
END_TEST

// V=1 is right only on small values, 2 on whole blocks, and 3 if scratch starts as zeros.
START_TEST(the_audit_rejects_what_assumes_more_than_the_default)
{
    static const char *const ways[] = {"V=0: ok", "it fails when 'x' has",
                                       "it fails on n=", "it fails when scratch 'spare'"};
    write_kernel(&dialects[_i], "GLOBAL int *y, GLOBAL const int *x, GLOBAL int *spare, int n",
                 "if (ID < (V == 2 ? n / 64 * 64 : n))"
                 "y[ID] = (V == 1 ? (short)x[ID] : x[ID]) ^ (V == 3 ? spare[0] : 0);");
    write_file("check.c", "int check(int *y, int *x, int *spare, int n)"
                          "{ while (n--) if (y[n] != x[n]) return 1; return 0; }");
    write_json("k.json",
               until_test_ends(xformat("{'source': '%s', 'check': 'check.c', 'shape': {'n': 4096}, "
                                       "'knobs': {'V': 'range(4)'}, "
                                       "'global': ['n'], 'local': [64], 'args': [{'name': 'y', "
                                       "'type': 'int', 'size': 'n', 'role': 'out'},"
                                       "{'name': 'x', 'type': 'int', 'size': 'n'}, {'name': "
                                       "'spare', 'type': 'int', 'size': 1, 'role': 'scratch'},"
                                       "{'name': 'n', 'type': 'int', 'value': 'n'}]}",
                                       dialects[_i].source)));
    for (size_t v = 0; v < COUNT_OF(ways); v++) {
        assert_contains(
            shell_expect(v > 0, "tune try k.json V=%zu %s 2>&1", v, devices[_i].option).out,
            ways[v]);
    }
}
END_TEST

// A configuration may ask for more registers than a device has, which is a build error.
START_TEST(the_examples_give_audited_winners_and_no_wrong_trial)
{
    for (const char *const *example = dialects[_i].examples; *example; example++) {
        const char *line =
            shell_expect(0, "tune run '" SOURCE_DIR "'/examples/%s --trials 12 --json %s", *example,
                         devices[_i].option)
                .out;
        ck_assert(number_at(json_line(line, 0), "best.time_ns") > 0);
        const cJSON *trial;
        cJSON_ArrayForEach(trial, json_at(json_line(line, 0), "trials")) {
            assert_contains("ok slow build_error", text_at(trial, "status"));
        }
    }
}
END_TEST

// By the host's clock, over the second of two loops that last about a second each.
static double plain_loop_ns(const struct test_device *device, const struct text *artifact,
                            uint64_t threads, double about_ns)
{
    struct error err;
    struct gpu gpu = {device->ops, device->ops->open(device->unit.index, &err),
                      .unit = &device->unit};
    assert_ok(gpu.driver, err);
    const struct gpu_arg arg = {"y", .is_buffer = true,
                                .buffer =
                                    gpu.ops->allocate(gpu.driver, threads * sizeof(float), &err)};
    const struct gpu_call call = {0, {{threads / 64}, 1}, {{64}, 1}, &arg, 1};
    const struct gpu_calls calls = {&call, 1};
    int file = file_in_memory(artifact->data, artifact->length);
    void *program = gpu_load(&gpu, file, calls, &(struct text){0}, &err);
    assert_ok(arg.buffer && program, err);
    size_t repeats = 1 + (size_t)(1e9 / (about_ns + 20e3));
    double ns = 0;
    for (int loop = 0; loop < 2; loop++) {
        uint64_t start_ns = clock_now_ns();
        assert_ok(gpu.ops->run(gpu.driver, program, calls, repeats, &ns, &err), err);
        ns = (double)(clock_now_ns() - start_ns) / (double)repeats;
    }
    close(file);
    return ns;
}

// A loop of short launches waits for the host, so ours may be less, but never more.
START_TEST(our_times_agree_with_a_long_plain_loop_of_launches)
{
    const struct dialect *dialect = &dialects[_i / 2];
    const struct test_device *device = &devices[_i / 2];
    bool is_long = _i % 2;
    uint64_t threads = !is_long ? 64 : device->unit.is_processor ? 1 << 14 : 1 << 22;
    write_kernel(dialect, "GLOBAL float *y",
                 "float v = ID; for (int i = 0; i < 1000; i++) v = v * 0.999f + 1; y[ID] = v;");
    const char *members = until_test_ends(
        xformat("'source': '%s', 'knobs': {}, 'global': [%zu], 'local': [64], "
                "'args': [{'name': 'y', 'type': 'float', 'size': %zu, 'role': 'out'}]",
                dialect->source, (size_t)threads, (size_t)threads));
    write_json("timed.json", until_test_ends(xformat("{%s}", members)));
    const char *line = shell_expect(0, "tune run timed.json --json %s", device->option).out;
    double our_ns = number_at(json_line(line, 0), "best.time_ns");
    struct build_rig rig = {.device = device_copy(&device->unit.device)};
    rig_open(&rig, members);
    double loop_ns =
        plain_loop_ns(device, &rig_build(&rig, "", BUILD_DONE)->artifact, threads, our_ns);
    rig_close(&rig);
    printf("%s, %zu threads: tune %s, a plain loop %s\n", dialect->backend, (size_t)threads,
           duration_text(our_ns).text, duration_text(loop_ns).text);
    ck_assert_double_le(our_ns, 1.1 * loop_ns);
    ck_assert(!is_long || device->unit.is_processor || our_ns >= 0.9 * loop_ns);
}
END_TEST

void add_tests(TCase *tests)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        devices[i] = test_device_find(dialects[i].backend);
    }
    TCase *groups[] = {optional_tests("cuda", devices[0].option, devices[0].absence),
                       optional_tests("opencl", devices[1].option, devices[1].absence)};
    tcase_add_test(tests, there_is_a_gpu);
    for (int i = 0; i < (int)COUNT_OF(groups); i++) {
        tcase_add_loop_test(groups[i], each_candidate_gets_its_status_and_the_next_is_sound, i,
                            i + 1);
        tcase_add_loop_test(groups[i], the_audit_rejects_what_assumes_more_than_the_default, i,
                            i + 1);
        tcase_add_loop_test(groups[i], the_examples_give_audited_winners_and_no_wrong_trial, i,
                            i + 1);
        tcase_add_loop_test(groups[i], our_times_agree_with_a_long_plain_loop_of_launches, 2 * i,
                            2 * i + 2);
    }
}
