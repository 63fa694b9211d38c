#include "space/walk.h"
#include "tests/space/specs.h"

#define OPENCL "'source': 'k.c', 'language': 'opencl', "

static double count_on(const struct spec *spec, const struct device *device)
{
    struct error err;
    struct space *space = spec_space_on(spec, &spec->shapes[0].shape, device, &err);
    assert_ok(space, err);
    struct walker *walker = walker_new(space);
    double count = walker_size(walker).count;
    walker_free(walker);
    space_free(space);
    return count;
}

static const struct {
    enum device_limit limit;
    int64_t value;
    double count;
} limits[] = {
    {DEVICE_CACHE, 1, 16},         {DEVICE_MAX_THREADS, 4, 6},   {DEVICE_MAX_Y, 1, 4},
    {DEVICE_LOCAL_MEMORY, 19, 12}, {DEVICE_COMPUTE_UNITS, 2, 8},
};

START_TEST(the_limits_of_a_device_narrow_the_space)
{
    struct loaded loaded = loaded_from(
        OPENCL "'knobs': {'X': [1, 2, 4, 8], 'Y': [1, 2, 4, 8]}, 'global': [64, 64], "
               "'local': ['X', 'Y'], 'constraints': '2 * X // 2 <= DEVICE_COMPUTE_UNITS', 'args': ["
               "{'name': 'y', 'type': 'float', 'size': 4, 'role': 'out'},"
               "{'name': 'near', 'type': 'float', 'size': 'X', 'memory': 'local'}]");
    struct device device = {.limits = {64, 64, 64, 64, 64, 64, 64},
                            .limit_count = DEVICE_LIMIT_COUNT};
    device.limits[limits[_i].limit] = limits[_i].value;
    ck_assert(count_on(loaded.spec, NULL) == 16);
    ck_assert(count_on(loaded.spec, &device) == limits[_i].count);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(a_launch_is_rounded_up_to_whole_groups_and_is_in_the_version)
{
    struct loaded one =
        loaded_from(OPENCL "'knobs': {}, 'global': [65, 3], 'local': [8], " ONE_OUTPUT);
    struct loaded other =
        loaded_from(OPENCL "'knobs': {}, 'global': [65, 3], 'local': [4], " ONE_OUTPUT);
    struct launch launch = {0};
    struct error err;
    assert_ok(problem_launch(one.problem, (uint32_t[]){0}, &launch, &err), err);
    ck_assert(launch.grids->groups.count == 2 && launch.grids->groups.sizes[0] == 9 &&
              launch.grids->groups.sizes[1] == 3);
    ck_assert(!digest_equal(&one.manifest.version, &other.manifest.version));
    launch_clear(&launch);
    loaded_clear(&one);
    loaded_clear(&other);
}
END_TEST

static const char *const mistakes[][2] = {
    {OPENCL ONE_OUTPUT, "needs \"global\""},
    {OPENCL "'global': 4", "global: expected a list of one to three sizes"},
    {OPENCL "'global': ['Q'], 'local': [1], " ONE_OUTPUT, "global[0]"},
    {OPENCL "'launches': []", "launches: expected a list of 1 to 64"},
    {OPENCL "'launches': [{'args': ['q']}], " ONE_OUTPUT,
     "launches[0].args[0]: no arg is named 'q'"},
    {OPENCL "'launches': [{'entry': 'a b'}]", "cannot be a kernel's name"},
    {OPENCL "'local': [1], 'launches': [{'global': [1]}, {}], " ONE_OUTPUT, "needs \"global\""},
    {OPENCL "'reference': {'source': 'r.c', 'global': [1]}", "a \"source\" that ends in .cl"},
    {OPENCL "'threads': 2", "threads: this is for OpenMP"},
    {OPENCL
     "'args': [{'name': 'y', 'type': 'int', 'size': 1, 'role': 'out', 'memory': 'constant'}]",
     "\"role\" is in"},
    {"'source': 'k.c', 'local': [1]", "local: this is for the languages opencl and cuda"},
    {"'source': 'k.c', 'args': [{'name': 'y', 'type': 'int', 'size': 1, 'role': 'inout', 'fill': "
     "'i * X'}]",
     "cannot use a knob"},
};

START_TEST(a_mistake_is_named)
{
    const char *members = until_test_ends(xformat("'knobs': {'X': [1, 2]}, %s", mistakes[_i][0]));
    assert_contains(mistake_in(members), mistakes[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_limits_of_a_device_narrow_the_space, 0, COUNT_OF(limits));
    tcase_add_test(tests, a_launch_is_rounded_up_to_whole_groups_and_is_in_the_version);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
}
