// What a T1 file's kernel comes to. Running one is among the OpenCL tests.
#include "results/formats/spec_file.h"
#include "tests/support/suite.h"

#define CUDA "'Language': 'CUDA', "
#define SIZES "'LocalSize': {'X': 'block'}, 'GlobalSize': {'X': 64}, "
#define OUTPUT "{'Name': 'y', 'Type': 'float', 'Size': 8, 'AccessType': 'WriteOnly'}"

struct posed {
    struct spec *spec;
    struct spec_manifest manifest;
    struct problem *problem; // Null if it cannot run.
    struct launch launch;    // Of the default configuration.
    struct error err;
};

static void pose(struct posed *out, const char *settings, const char *kernel)
{
    *out = (struct posed){0};
    write_file("k.cu", "block tile");
    write_json("t1.json",
               until_test_ends(
                   xformat("{%s 'ConfigurationSpace': {'TuningParameters': ["
                           "{'Name': 'block', 'Values': '[8, 16]', 'Default': [16]}, {'Name': "
                           "'tile', 'Values': '[3, 5]'}]},"
                           "'KernelSpecification': {'KernelName': 'k', 'KernelFile': 'k.cu', %s}}",
                           settings, kernel)));
    assert_ok(out->spec = spec_load("t1.json", &out->err), out->err);
    if (spec_manifest(out->spec, &out->manifest, &out->err)) {
        out->problem = problem_new(out->spec, &out->manifest, &(struct shape){0}, &out->err);
        assert_ok(out->problem, out->err);
        uint32_t config[2];
        assert_ok(space_default(out->problem->space, config, &out->err) &&
                      problem_launch(out->problem, config, &out->launch, &out->err),
                  out->err);
    }
}

static void posed_clear(struct posed *posed)
{
    launch_clear(&posed->launch);
    problem_free(posed->problem);
    spec_manifest_clear(&posed->manifest);
    spec_free(posed->spec);
}

static const struct {
    const char *members;
    uint64_t groups[LAUNCH_AXES];
} launches[] = {
    {CUDA "'GlobalSize': {'X': '64', 'Y': 2}", {64, 2, 1}},
    {"'Language': 'OpenCL', 'GlobalSize': {'X': '200 / tile', 'Y': '8'}", {5, 2, 1}},
    {CUDA "'GlobalSizeType': 'OpenCL', 'GlobalSize': {'X': 'ProblemSize[0]'}, 'ProblemSize': 64",
     {4, 1, 1}},
    {CUDA "'GlobalSize': {'X': 9}, 'ProblemSize': [100, 9], 'GridDivX': ['block', 'tile']",
     {3, 3, 1}},
    {CUDA "'ProblemSize': ['50 * tile', 9, 1], 'GridDivX': ['block'], 'GridDivY': ['1 + 1']",
     {10, 5, 1}},
};

START_TEST(a_launch_is_sized_in_threads_in_blocks_or_by_divisors)
{
    struct posed posed;
    pose(&posed, "",
         until_test_ends(xformat("%s, 'LocalSize': {'X': 'block', 'Y': 4}, 'Arguments': [" OUTPUT
                                 "]",
                                 launches[_i].members)));
    assert_ok(posed.problem, posed.err);
    ck_assert_mem_eq(posed.launch.grids->groups.sizes, launches[_i].groups,
                     sizeof launches[_i].groups);
    ck_assert_mem_eq(posed.launch.grids->local.sizes, ((uint64_t[]){16, 4, 1}),
                     sizeof launches[_i].groups);
    posed_clear(&posed);
}
END_TEST

START_TEST(arguments_keep_their_types_places_and_contents)
{
    struct posed posed;
    pose(&posed, "",
         CUDA SIZES
         "'ProblemSize': [10], 'SharedMemory': 96, 'Arguments': [" OUTPUT ","
         "{'Type': 'float16', 'Size': 'ProblemSize[0] + max(tile)', 'AccessType': 'ReadOnly',"
         " 'FillType': 'Random', 'FillValue': 20, 'MemType': 'Constant'},"
         "{'Type': 'int16', 'Size': 3, 'MemoryType': 'Symbol', 'FillType': 'Generator', "
         "'DataSource': '1.5 * i'},"
         "{'Type': 'double', 'MemoryType': 'Scalar', 'FillValue': 0.25}],"
         "'ReferenceArguments': [{'TargetName': 'y', 'FillType': 'Constant', 'FillValue': 2,"
         " 'ValidationMethod': 'SideBySideRelativeComparison', 'ValidationThreshold': 0.5}]");
    assert_ok(posed.problem, posed.err);
    const struct workload_arg *args = posed.problem->workload.args;
    ck_assert(args[0].role == ARG_OUT && args[0].rtol == 0.5 && args[0].atol == 0);
    ck_assert(!posed.problem->workload.reference_is_candidate);
    ck_assert(args[1].type == ELEMENT_FLOAT && args[1].count == 240 && args[1].high == 20);
    ck_assert(args[1].memory == MEMORY_GLOBAL_AND_CONSTANT && args[2].memory == MEMORY_CONSTANT);
    ck_assert(posed.launch.values[3].real == 0.25);
    ck_assert(args[4].memory == MEMORY_LOCAL && posed.launch.values[4].integer == 96);
    struct text fill = {0};
    assert_ok(problem_fill(posed.problem, 2, false, &fill, &posed.err), posed.err);
    ck_assert(memcmp(fill.data, (int16_t[]){0, 1, 3}, 3 * sizeof(int16_t)) == 0);
    text_clear(&fill);
    posed_clear(&posed);
}
END_TEST

START_TEST(settings_without_effect_are_named)
{
    struct posed posed;
    pose(&posed,
         "'Search': {'Name': 'MCMC'}, 'Budget': {'Type': 'TuningDuration', 'BudgetValue': 9},",
         CUDA SIZES "'Profiling': true, 'Stream': null, 'Arguments': [{'Type': 'float', 'Size': 1, "
                    "'RandomSeed': 4}]");
    ck_assert(posed.spec->remarks.time_s == 9 && posed.manifest.warnings.count == 1);
    ck_assert_str_eq(posed.manifest.warnings.items[0],
                     "these T1 settings are not used: Search, KernelSpecification.Profiling, "
                     "KernelSpecification.Arguments[0].RandomSeed");
    posed_clear(&posed);
}
END_TEST

static const char *const obstacles[][2] = {
    {"'Language': 'Vulkan'", "Language: 'Vulkan' is not one of OpenCL, CUDA"},
    {CUDA "'GlobalSize': {'X': 1}", "KernelSpecification.LocalSize: this is required"},
    {CUDA SIZES "'Arguments': []", "none is WriteOnly or ReadWrite"},
    {CUDA SIZES "'Arguments': [{'Type': 'custom', 'Size': 1}]", "'custom' is not supported"},
    {CUDA SIZES "'Arguments': [{'Type': 'float', 'Size': 1, 'FillType': 'Script'}]",
     "Arguments[0].FillType: 'Script'"},
    {CUDA SIZES "'Arguments': [{'Type': 'float4', 'FillValue': 1}]", "a Scalar of a vector type"},
    {CUDA SIZES "'Arguments': [" OUTPUT "], 'ReferenceArguments': [{'TargetName': 'z'}]",
     "is called 'z'"},
    {CUDA SIZES "'Arguments': [" OUTPUT ", " OUTPUT "]", "read as a spec: args[1].name"},
};

START_TEST(what_cannot_run_is_named_and_the_space_still_serves)
{
    struct posed posed;
    pose(&posed, "", obstacles[_i][0]);
    ck_assert(!posed.problem && posed.err.kind == ERROR_INPUT);
    assert_contains(posed.err.message, obstacles[_i][1]);
    struct space *space = spec_space(posed.spec, &(struct shape){0}, &posed.err);
    assert_ok(space, posed.err);
    space_free(space);
    posed_clear(&posed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_launch_is_sized_in_threads_in_blocks_or_by_divisors, 0,
                        COUNT_OF(launches));
    tcase_add_test(tests, arguments_keep_their_types_places_and_contents);
    tcase_add_test(tests, settings_without_effect_are_named);
    tcase_add_loop_test(tests, what_cannot_run_is_named_and_the_space_still_serves, 0,
                        COUNT_OF(obstacles));
}
