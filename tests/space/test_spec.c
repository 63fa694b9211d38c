#include "tests/space/specs.h"

#include "space/spec/element.h"
#include "tests/support/shell.h"

#define KERNEL "'source': 'k.c', 'shape': {'N': 8}, 'knobs': {'T': [1, 2]}, "
#define WITH_ARG(members)                                                                 \
    KERNEL "'args': [{'name': 'y', 'type': 'float', 'size': 4, 'role': 'out'}, {'name': " \
           "'x', " members "}]"

START_TEST(defaults_follow_from_the_source)
{
    struct loaded loaded = loaded_from(KERNEL ONE_OUTPUT ", '$schema': 'spec.schema.json'");
    ck_assert_str_eq(loaded.spec->name, "k");
    ck_assert_str_eq(loaded.spec->entry, "k");
    ck_assert_str_eq(loaded.spec->language, "c");
    ck_assert_double_eq(loaded.spec->build_timeout_s, 120);
    ck_assert_double_eq(loaded.problem->workload.timeout_s, 10);
    ck_assert(loaded.problem->workload.reference_is_candidate);
    ck_assert(!loaded.problem->workload.cold_cache && !loaded.spec->threads);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(a_generator_needs_no_source)
{
    struct loaded loaded = loaded_from(
        "'generate': 'python3 gen.py', 'entry': 'conv', 'knobs': {'T': [1]}, " ONE_OUTPUT);
    ck_assert_str_eq(loaded.spec->name, "conv");
    ck_assert_str_eq(loaded.spec->generate.items[1], "gen.py");
    ck_assert_uint_eq(loaded.manifest.warnings.count, 0);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(args_resolve_on_the_shape)
{
    struct loaded loaded = loaded_from(
        KERNEL "'cache': 'Cold', 'timeout': 2.5, 'flops': '2 * N**3', 'reference': 'k.c', 'args': ["
               "{'name': 'y', 'type': 'f64', 'size': 'N * N', 'role': 'inout', 'fill': 0.5,"
               " 'rtol': 0.25, 'partial': true},"
               "{'name': 'at', 'type': 'int', 'size': 'N + 1', 'range': [1, 'N - 1']}]");
    const struct workload *workload = &loaded.problem->workload;
    const struct workload_arg *y = &workload->args[0];
    const struct workload_arg *at = &workload->args[1];
    ck_assert(y->type == ELEMENT_DOUBLE && y->role == ARG_INOUT && y->count == 64);
    ck_assert(y->has_range && y->low == 0.5 && y->high == 0.5);
    ck_assert(y->rtol == 0.25 && y->atol < 0 && y->partial);
    ck_assert(at->role == ARG_IN && at->count == 9 && at->low == 1 && at->high == 7);
    ck_assert(workload->cold_cache && workload->timeout_s == 2.5);
    ck_assert(!workload->reference_is_candidate);
    ck_assert_double_eq(loaded.problem->flops, 1024);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(scalars_scratch_and_threads_follow_the_knobs)
{
    struct loaded loaded = loaded_from(
        KERNEL
        "'threads': '2 * T', 'args': [{'name': 'y', 'type': 'half', 'size': 1, 'role': 'out'},"
        "{'name': 'n', 'type': 'size_t', 'value': 'N // T'},"
        "{'name': 'alpha', 'type': 'float', 'value': '1 / T'},"
        "{'name': 'pack', 'type': 'float', 'size': 'N * T', 'role': 'scratch'}]");
    struct error err;
    struct launch launch = {0};
    assert_ok(problem_launch(loaded.problem, (uint32_t[]){1}, &launch, &err), err);
    ck_assert_uint_eq(launch.threads, 4);
    ck_assert_int_eq(launch.values[1].integer, 4);
    ck_assert_double_eq(launch.values[2].real, 0.5);
    ck_assert_int_eq(launch.values[3].integer, 16);
    launch_clear(&launch);
    loaded_clear(&loaded);
}
END_TEST

START_TEST(a_scalar_that_overflows_for_one_configuration_is_an_error)
{
    struct loaded loaded = loaded_from(WITH_ARG("'type': 'int8', 'value': '100 * T'"));
    struct error err;
    struct launch launch = {0};
    ck_assert(!problem_launch(loaded.problem, (uint32_t[]){1}, &launch, &err));
    assert_contains(err.message, "k.json: args[1].value: 200 does not fit int8");
    loaded_clear(&loaded);
}
END_TEST

START_TEST(macros_take_the_prefix_and_leave_out_scalars)
{
    struct loaded loaded =
        loaded_from("'source': 'k.c', 'macro_prefix': 'P_', 'shape': {'M': 4, 'n': 8},"
                    "'knobs': {'ROWS': {'split': 'M', 'parts': 2}}, 'args': ["
                    "{'name': 'y', 'type': 'float', 'size': 4, 'role': 'out'},"
                    "{'name': 'n', 'type': 'int', 'value': 'n'}]");
    struct strings macros = {0};
    spec_macros(loaded.spec, loaded.problem->space, &loaded.problem->shape, (uint32_t[]){0},
                &macros);
    ck_assert_str_eq(until_test_ends(strings_join(&macros, " ")), "P_ROWS_0=4 P_ROWS_1=1 P_M=4");
    strings_clear(&macros);
    loaded_clear(&loaded);
}
END_TEST

static const struct {
    const char *spelling;
    enum element_type type;
} spellings[] = {
    {"unsigned char", ELEMENT_UINT8}, {"int16_t", ELEMENT_INT16}, {"uint", ELEMENT_UINT32},
    {"long long", ELEMENT_INT64},     {"float16", ELEMENT_HALF},  {"bf16", ELEMENT_BFLOAT16},
    {"Float32", ELEMENT_FLOAT},       {"double", ELEMENT_DOUBLE},
};

START_TEST(types_take_their_usual_spellings)
{
    struct error err;
    enum element_type type = ELEMENT_TYPE_COUNT;
    assert_ok(element_parse(spellings[_i].spelling, &type, &err), err);
    ck_assert_int_eq(type, spellings[_i].type);
}
END_TEST

static const struct {
    const char *members;
    const char *message;
} mistakes[] = {
    {KERNEL "'flag': []", "flag: unknown key; did you mean 'flags'?"},
    {KERNEL "\n'flags': [1,]", "line 2, column"},
    {KERNEL "'flags': ['-O3', 3]", "flags[1]: expected a string, found a number"},
    {KERNEL "'flags': '-DX=\\'a b\\''", "flags: no shell reads this"},
    {KERNEL "'cache': 'colt'", "cache: 'colt' is not one of hot, cold; did you mean 'cold'?"},
    {KERNEL "'timeout': 0", "timeout: expected seconds, above 0"},
    {KERNEL "'macro_prefix': '1-'", "macro_prefix: expected the start of a C identifier"},
    {KERNEL "'name': 'a\\nb'", "name: expected one line"},
    {KERNEL "'reference': ''", "reference: the string is empty"},
    {KERNEL "'entry': 'my-kernel', " ONE_OUTPUT, "entry: 'my-kernel' cannot be a C function"},
    {KERNEL "'setup': 'K.c', " ONE_OUTPUT,
     "setup: read 'K.c': No such file or directory; did you mean 'k.c'?"},
    {KERNEL "'threads': 0, " ONE_OUTPUT, "threads: this comes to 0, but must be from 1"},
    {KERNEL "'flops': 'N * T', " ONE_OUTPUT, "flops: this is the same for all candidates"},
    {KERNEL "'args': [{'name': 'x', 'type': 'int', 'size': 1}]", "no result could be checked"},
    {KERNEL "'args': [{'type': 'int', 'size': 1}]", "args[0].name: this is required"},
    {"'source': 'k.c', 'knobs': {'a b': [1]}, " ONE_OUTPUT, "'a b' cannot be a macro"},
    {"'source': 'k.c', 'knobs': {'R': {'split': 4}, 'R_0': [1]}, " ONE_OUTPUT, "the macro R_0"},
    {"'knobs': {'T': [1]}, " ONE_OUTPUT, "source: this is required"},
    {WITH_ARG("'type': 'flaot', 'size': 1"), "did you mean 'float'?"},
    {WITH_ARG("'type': 'float *', 'size': 1"), "args[1].type: 'float *': give the element's type"},
    {WITH_ARG("'type': 'int', 'szie': 1"), "args[1].szie: unknown key; did you mean 'size'?"},
    {WITH_ARG("'type': 'int'"), "args[1]: give a buffer's \"size\""},
    {WITH_ARG("'type': 'int', 'size': 1, 'value': 1"), "args[1].value: a buffer takes no"},
    {WITH_ARG("'type': 'int', 'value': 1, 'role': 'out'"), "args[1]: a scalar is passed by value"},
    {WITH_ARG("'type': 'int', 'size': 1, 'role': 'inuot'"), "did you mean 'inout'?"},
    {WITH_ARG("'type': 'int', 'size': 'n'"), "did you mean 'N'?"},
    {WITH_ARG("'type': 'int', 'size': 'N - 8'"), "args[1].size: this comes to 0"},
    {WITH_ARG("'type': 'int', 'size': '2**62'"), "args[1].size: this comes to 4611686018427387904"},
    {WITH_ARG("'type': 'int', 'size': 'N * T'"), "args[1].size: this is the same for all"},
    {WITH_ARG("'type': 'int', 'value': 1.5"), "args[1].value: "},
    {WITH_ARG("'type': 'uint8', 'value': -1"), "args[1].value: -1 does not fit uint8"},
    {WITH_ARG("'type': 'half', 'size': 1, 'range': [0, 1e6]"),
     "args[1].range[1]: 1000000 does not fit"},
    {WITH_ARG("'type': 'int', 'size': 1, 'range': [2, 1]"),
     "args[1].range: the lowest, 2, is above"},
    {WITH_ARG("'type': 'int', 'size': 1, 'range': [2]"),
     "args[1].range: expected [lowest, highest]"},
    {WITH_ARG("'type': 'int', 'size': 1, 'range': [0, 1], 'fill': 0"), "args[1]: give only one of"},
    {WITH_ARG("'type': 'int', 'size': 1, 'expected': 'k.c'"),
     "args[1].expected: this is for a buffer"},
    {WITH_ARG("'type': 'float', 'size': 1, 'role': 'out', 'atol': -1"), "cannot be negative"},
};

START_TEST(a_mistake_gets_its_file_path_and_cause)
{
    assert_contains(mistake_in(mistakes[_i].members), mistakes[_i].message);
}
END_TEST

static void assert_same_keys(const cJSON *properties, const char *const *keys)
{
    int count = 0;
    for (; keys[count]; count++) {
        ck_assert_msg(cJSON_GetObjectItemCaseSensitive(properties, keys[count]), "lacks %s",
                      keys[count]);
    }
    ck_assert_int_eq(cJSON_GetArraySize(properties), count);
}

START_TEST(the_schema_has_the_keys_and_types_that_the_parser_has)
{
    struct error err;
    const char *text = read_file(SOURCE_DIR "/schema/spec.schema.json");
    cJSON *schema = json_parse(text, strlen(text), &err);
    assert_ok(schema, err);
    assert_same_keys(json_at(schema, "properties"), spec_keys);
    assert_same_keys(json_at(schema, "definitions.arg.properties"), spec_arg_keys);
    for (size_t type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        char *path = until_test_ends(xformat("definitions.arg.properties.type.examples.%zu", type));
        ck_assert_str_eq(text_at(schema, path), element_infos[type].name);
    }
    cJSON_Delete(schema);
}
END_TEST

START_TEST(the_manual_describes_every_key)
{
    const char *manual = read_file(SOURCE_DIR "/docs/spec.md");
    for (const char *const *key = _i ? spec_arg_keys : spec_keys; *key; key++) {
        assert_contains(manual, until_test_ends(xformat("`%s`", *key)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, defaults_follow_from_the_source);
    tcase_add_test(tests, a_generator_needs_no_source);
    tcase_add_test(tests, args_resolve_on_the_shape);
    tcase_add_test(tests, scalars_scratch_and_threads_follow_the_knobs);
    tcase_add_test(tests, a_scalar_that_overflows_for_one_configuration_is_an_error);
    tcase_add_test(tests, macros_take_the_prefix_and_leave_out_scalars);
    tcase_add_loop_test(tests, types_take_their_usual_spellings, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tests, a_mistake_gets_its_file_path_and_cause, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, the_schema_has_the_keys_and_types_that_the_parser_has);
    tcase_add_loop_test(tests, the_manual_describes_every_key, 0, 2);
}
