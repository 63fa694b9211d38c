#include "results/formats/spec_file.h"
#include "space/walk.h"
#include "tests/support/suite.h"

static const char t1[] =
    "{'general': {'BenchmarkName': 'blur'}, 'Budget': {}, 'configurationspace': {"
    " 'TuningParameters': ["
    "  {'Name': 'x', 'Type': 'int', 'Values': '[1] + list(range(2, 7, 2))', 'Default': [9]},"
    "  {'Name': 'y', 'Type': 'int', 'Values': [1, 2, 3]}],"
    " 'Conditions': [{'Parameters': ['x'], 'Expression': '2 <= x * y <= 6'}]}}";

static const char mxnet[] = "[['dot', {'e': [['bn', 'ot', 32]], 's': [['bn', 'ot', [64, 32]], "
                            "['factor', 'ot', [1, 2, 4]]]}],"
                            " ['conv', {'e': [['bn', 'ot', 1]], 's': [['bn', 'ot', [64, 32]]]}]]";

// "NAME: COUNT from DEFAULT"
static const char *summary_of(const char *path)
{
    struct error err;
    struct spec *spec = spec_load(path, &err);
    assert_ok(spec, err);
    struct space *space = spec_space(spec, &spec->shapes[0].shape, &err);
    assert_ok(space, err);
    uint32_t *config = until_test_ends(space_config_new(space));
    assert_ok(space_default(space, config, &err), err);
    struct walker *walker = walker_new(space);
    char *first = until_test_ends(space_config_json(space, config));
    char *summary = xformat("%s: %g from %s", spec->name, walker_size(walker).count, first);
    walker_free(walker);
    space_free(space);
    spec_free(spec);
    return until_test_ends(summary);
}

START_TEST(a_t1_file_gives_its_space_in_any_letter_case)
{
    write_json("t1.json", t1);
    assert_contains(summary_of("t1.json"), "blur: 7 from ");
}
END_TEST

START_TEST(a_t1_file_with_only_a_space_cannot_run)
{
    struct error err;
    struct spec_manifest manifest;
    write_json("t1.json", t1);
    struct spec *spec = spec_load("t1.json", &err);
    ck_assert(spec && !spec_manifest(spec, &manifest, &err) && err.kind == ERROR_INPUT);
    assert_contains(err.message, "t1.json: KernelSpecification: this is required");
    spec_free(spec);
}
END_TEST

START_TEST(an_mxnet_operator_is_picked_by_name_and_its_fallback_is_the_default)
{
    write_json("ops.json", mxnet);
    ck_assert(spec_file_exists("ops.json#dot") && !spec_file_exists("dot"));
    ck_assert_str_eq(summary_of("ops.json#dot"), "dot: 6 from {\"bn\":32,\"factor\":1}");
    ck_assert_str_eq(summary_of("ops.json#conv"), "conv: 2 from {\"bn\":64}");
}
END_TEST

START_TEST(a_lone_mxnet_operator_needs_no_name)
{
    write_json("take #2.json", "[['dot', {'e': [], 's': [['bn', 'ot', [64, 32]]]}]]");
    ck_assert_str_eq(summary_of("take #2.json"), "dot: 2 from {\"bn\":64}");
}
END_TEST

static const struct {
    const char *contents;
    const char *path;
    const char *message;
} mistakes[] = {
    {mxnet, "a.json", "a.json: it holds 2 operators; write FILE#OPERATOR, with one of dot, conv"},
    {mxnet, "a.json#cnov", "did you mean 'conv'?"},
    {"[['dot', {'s': [['bn', 'sp', [1]]]}]]", "a.json", "[0][1].s[0]: expected [knob, \"ot\""},
    {"[['dot', {'e': []}]]", "a.json", "[0][1].s: this is required"},
    {"[['dot']]", "a.json", "[0]: expected MXNet's"},
    {t1, "a.json#dot", "it has no operators"},
    {"{'KernelSpecification': {}}", "a.json", "ConfigurationSpace: this is required"},
    {"{'ConfigurationSpace': {'TuningParameters': [{'Name': 'x'}]}}", "a.json",
     "a.json: ConfigurationSpace.TuningParameters[0].Values: this is required"},
};

START_TEST(a_mistake_is_located_in_the_foreign_file)
{
    struct error err;
    write_json("a.json", mistakes[_i].contents);
    ck_assert(!spec_load(mistakes[_i].path, &err) && err.kind == ERROR_INPUT);
    assert_contains(err.message, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_t1_file_gives_its_space_in_any_letter_case);
    tcase_add_test(tests, a_t1_file_with_only_a_space_cannot_run);
    tcase_add_test(tests, an_mxnet_operator_is_picked_by_name_and_its_fallback_is_the_default);
    tcase_add_test(tests, a_lone_mxnet_operator_needs_no_name);
    tcase_add_loop_test(tests, a_mistake_is_located_in_the_foreign_file, 0, COUNT_OF(mistakes));
}
