// OpenCL, on PoCL.
#include <signal.h>

#include "base/text.h"
#include "tests/support/farm.h"

#define ID "const int i = get_global_id(0); "
#define OUT_AND_IN                                                   \
    "{'name': 'out', 'type': 'float', 'size': 100, 'role': 'out'}, " \
    "{'name': 'in', 'type': 'float', 'size': 100}"
#define LAUNCH "'global': [100], 'local': [10], "

// Writes k.json, for the kernel k(`parameters`) in k.cl.
static void write_kernel(const char *parameters, const char *body, const char *members)
{
    write_file("k.cl",
               until_test_ends(xformat("__kernel void k(%s)\n{\n%s\n}\n", parameters, body)));
    write_json("k.json", until_test_ends(xformat("{'source': 'k.cl', %s}", members)));
}

static void write_copy(const char *body, const char *members)
{
    write_kernel("__global float *out, __global float *in", body,
                 until_test_ends(xformat("%s, 'args': [" OUT_AND_IN "]", members)));
    write_file("plain.c",
               "void k(float *out, float *in) { for (int i = 0; i < 100; i++) out[i] = in[i]; }");
}

// The statuses by the knob X, as in "ok wrong ok".
static const char *statuses(const char *options)
{
    struct ran ran =
        shell_expect(0, "tune run k.json --strategy exhaustive --no-cutoff --json %s", options);
    const cJSON *trials = json_at(json_line(ran.out, 0), "trials");
    struct text words = {0};
    for (int x = 0; x < 100; x++) {
        const cJSON *trial;
        cJSON_ArrayForEach(trial, trials) {
            if (number_at(trial, "config.X") == x) {
                text_format(&words, "%s%s", words.length ? " " : "", text_at(trial, "status"));
            }
        }
    }
    return until_test_ends(text_take(&words));
}

START_TEST(the_example_tunes_and_is_looked_up)
{
    const char *spec = SOURCE_DIR "/examples/gemm_opencl/gemm.json";
    struct ran ran =
        shell_expect(0, "tune run '%s' --shape M=32,N=64,K=48 --trials 3 --no-cutoff", spec);
    assert_contains(ran.out, ": 3 ok");
    assert_contains(shell_expect(0, "tune best gemm_opencl --cflags").out, "-DGROUP_X=");
    const cJSON *best =
        json_line(shell_expect(0, "tune best '%s' --shape M=32,N=64,K=48 --json", spec).out, 0);
    assert_contains(text_at(best, "device"), "(opencl ");
    assert_contains(text_at(best, "compiler"), "Portable Computing Language");
}
END_TEST

static const struct {
    const char *body;
    const char *message;
} mistakes[] = {
    {ID "out[i] = in[i]; in[i] = 0;", "it wrote to its input 'in'"},
    {ID "out[i] = in[i]; out[103] = 0;", "out of bounds of 'out', at index 103"},
    {ID "if (i != 42) out[i] = in[i];", "left unwritten"},
    {ID "out[i] = in[i] * 1.01f;", "'out' is wrong in"},
    {ID "\nout[i] = mystery;", "k.cl:4:"},
};

START_TEST(a_mistake_is_explained)
{
    write_copy(mistakes[_i].body, LAUNCH "'knobs': {}, 'reference': 'plain.c'");
    assert_contains(shell_expect(1, "tune try k.json").out, mistakes[_i].message);
}
END_TEST

static const struct {
    const char *type;
    const char *parameter;
    const char *body;
} reals[] = {
    {"float", "__global float", "out[i] = VALUE;"},
    {"double", "__global double", "out[i] = VALUE;"},
    {"half", "__global half", "vstore_half(VALUE, i, out);"},
    {"bfloat16", "__global ushort", "out[i] = as_uint(VALUE) >> 16;"},
};

// The last of an odd number of elements is exact, near, too far, and NaN.
START_TEST(the_device_screens_every_type_of_real)
{
    write_kernel(
        until_test_ends(xformat("%s *out", reals[_i].parameter)),
        until_test_ends(xformat(
            "#define VALUE (i < 32 ? i : X == 3 ? NAN : i + X * 1.0f)\n" ID "%s", reals[_i].body)),
        until_test_ends(xformat("'global': [33], 'local': [3], 'knobs': {'X': [0, 1, 2, 3]}, "
                                "'args': [{'name': 'out', 'type': '%s', 'size': 33, 'role': 'out', "
                                "'expected_fill': 'i', 'rtol': 0.05, 'atol': 0}]",
                                reals[_i].type)));
    ck_assert_str_eq(statuses(""), "ok ok wrong wrong");
}
END_TEST

START_TEST(the_default_stands_in_for_a_reference_with_a_cold_cache)
{
    write_kernel(
        "__global int *sums, __constant int *steps, __global int *spare, __local int *near",
        ID "spare[i] = near[get_local_id(0)] = steps[i % 4]; sums[i] += spare[i] + (X == 2);",
        LAUNCH "'knobs': {'X': [0, 1, 2, 3]}, 'cache': 'cold', 'args': ["
               "{'name': 'sums', 'type': 'int', 'size': 100, 'role': 'inout'},"
               "{'name': 'steps', 'type': 'int', 'size': 4, 'memory': 'constant'},"
               "{'name': 'spare', 'type': 'int', 'size': '100 + X', 'role': 'scratch'},"
               "{'name': 'near', 'type': 'int', 'size': 10, 'memory': 'local'}]");
    ck_assert_str_eq(statuses(""), "ok ok wrong ok");
}
END_TEST

START_TEST(what_the_device_cannot_launch_is_never_built)
{
    write_copy(ID "if (i < 100) out[i] = in[i];",
               "'global': [100], 'local': ['2 ** X'], 'knobs': {'X': [3, 4, 5, 30]}, "
               "'constraints': ['X != 4 or DEVICE_MAX_THREADS < 0'], 'reference': 'plain.c'");
    ck_assert_str_eq(statuses(""), "ok ok");
    shell_expect(0, "tune best k.json");
}
END_TEST

START_TEST(several_kinds_of_device_need_a_choice)
{
    write_copy(ID "out[i] = in[i];", LAUNCH "'knobs': {'X': [1]}");
    setenv("POCL_DEVICES", "basic pthread", true);
    assert_contains(shell_expect(2, "tune run k.json").err, "choose with --device");
    ck_assert_str_eq(statuses("--device basic"), "ok");
    assert_contains(shell_expect(0, "tune best k").out, "basic");
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune run k.json --device all --json").out), 2);
    shell_expect(2, "tune best k");
    assert_contains(shell_expect(0, "tune best k.json --device pthread").out, "pthread");
}
END_TEST

START_TEST(a_machine_without_a_driver_says_so)
{
    write_copy(ID "out[i] = in[i];", LAUNCH "'knobs': {}");
    setenv("OCL_ICD_VENDORS", until_test_ends(realpath(".", NULL)), true);
    assert_contains(shell_expect(0, "tune-worker --devices").out, "no OpenCL driver");
    assert_contains(shell_expect(1, "tune run k.json").err, "pocl-opencl-icd");
}
END_TEST

START_TEST(one_worker_serves_a_farm_with_each_device_and_leaves_on_a_signal)
{
    write_copy(ID "out[i] = in[i];", LAUNCH "'knobs': {'X': [1, 2]}, 'reference': 'plain.c'");
    setenv("POCL_DEVICES", "pthread pthread", true);
    struct process server = farm_start_server("");
    struct process worker = farm_start_worker("--backend opencl --lanes 2");
    wait_until(count_lines(shell("tune workers --json" JOIN).out) == 4);
    ck_assert_str_eq(statuses(JOIN), "ok ok");
    kill(worker.pid, SIGTERM);
    ck_assert_int_eq(background_wait(&worker), 0);
    ck_assert_str_eq(shell("tune workers --json" JOIN).out, "");
    process_stop(&server);
}
END_TEST

START_TEST(a_t1_problem_runs_within_its_budget)
{
    write_file("add.cl",
               "__kernel void add(__global float *sums, __global const float2 *pairs, int n)"
               "{ for (int i = get_global_id(0) * X, k = 0; k < X && i < n; k++, i++)"
               "  sums[i] += pairs[i].x + pairs[i].y + (X == 2); }");
    write_json(
        "k.json",
        "{'ConfigurationSpace': {'TuningParameters': [{'Name': 'X', 'Values': '[1, 2, 3, 4]'}]},"
        "'Budget': [{'Type': 'ConfigurationCount', 'BudgetValue': 3}],"
        "'KernelSpecification': {'Language': 'OpenCL', 'KernelName': 'add', 'KernelFile': 'add.cl',"
        "'LocalSize': {'X': 8}, 'ProblemSize': [100], 'GridDivX': ['8', 'X'], 'Arguments': ["
        "{'Name': 'sums', 'Type': 'float', 'Size': 'ProblemSize[0]', 'AccessType': 'WriteOnly', "
        "'FillValue': 1},"
        "{'Type': 'float2', 'Size': 100, 'AccessType': 'ReadOnly', 'FillType': 'Generator',"
        " 'DataSource': 'i // 2 if i % 2 else 0.5'},"
        "{'Type': 'int32', 'MemoryType': 'Scalar', 'FillValue': 100}],"
        "'ReferenceArguments': [{'TargetName': 'sums', 'FillType': 'Generator', 'DataSource': 'i + "
        "1.5'}]}}");
    ck_assert_str_eq(statuses(""), "ok wrong ok");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_example_tunes_and_is_looked_up);
    tcase_add_loop_test(tests, a_mistake_is_explained, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, the_device_screens_every_type_of_real, 0, COUNT_OF(reals));
    tcase_add_test(tests, the_default_stands_in_for_a_reference_with_a_cold_cache);
    tcase_add_test(tests, what_the_device_cannot_launch_is_never_built);
    tcase_add_test(tests, several_kinds_of_device_need_a_choice);
    tcase_add_test(tests, a_machine_without_a_driver_says_so);
    tcase_add_test(tests, one_worker_serves_a_farm_with_each_device_and_leaves_on_a_signal);
    tcase_add_test(tests, a_t1_problem_runs_within_its_budget);
}
