#include "results/formats/recording.h"
#include "tests/results/formats/samples.h"
#include "tests/support/suite.h"

static struct recording *load(const char *path, const char *contents)
{
    struct error err;
    write_json(path, contents);
    struct recording *recording = recording_load(path, &err);
    assert_ok(recording, err);
    return recording;
}

static const char *refusal(const char *contents)
{
    struct error err;
    write_json("file", contents);
    ck_assert_ptr_null(recording_load("file", &err));
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    return until_test_ends(xstrdup(err.message));
}

static const struct recording_row *find(const struct recording *recording, const char *json)
{
    uint32_t *config = until_test_ends(space_config_new(recording->space));
    ck_assert_msg(space_config_parse(recording->space, json, config), "no %s", json);
    const struct recording_row *row = recording_find(recording, config);
    ck_assert(space_allows(recording->space, config) == (row != NULL));
    if (row) {
        ck_assert_str_eq(row->config,
                         (char *)until_test_ends(space_config_json(recording->space, config)));
    }
    return row;
}

// A T4 file with one knob that has these two values.
static struct recording *load_pair(const char *first, const char *second)
{
    char *file = xformat("{'results': [" T4_RESULT("{'k': %s}", "correct", "2", "ms") "," T4_RESULT(
                             "{'k': %s}", "correct", "1", "ms") "]}",
                         first, second);
    return load("file", until_test_ends(file));
}

START_TEST(the_rows_are_the_valid_configurations)
{
    struct recording *recording = load("file", CACHE);
    ck_assert_str_eq(recording->kernel, "blur");
    ck_assert_uint_eq(recording->row_count, 3);
    ck_assert(find(recording, "{\"x\":1,\"mode\":\"a\"}")->cost == 8230000);
    ck_assert(find(recording, "{\"x\":2,\"mode\":\"a\"}")->status == OUTCOME_BUILD_ERROR);
    ck_assert(find(recording, "{\"x\":4,\"mode\":\"b\"}") == &recording->rows[recording->best]);
    ck_assert_ptr_null(find(recording, "{\"x\":4,\"mode\":\"a\"}"));
    recording_free(recording);
}
END_TEST

START_TEST(a_repeated_configuration_keeps_its_best_result)
{
    struct recording *recording =
        load("file", CACHE_HEADER CACHE_ENTRIES ",'b': {'mode': 'a', 'x': 2.0, 'time': 0.1},"
                                                "'c': {'x': 2, 'mode': 'a', 'time': 0.2},");
    ck_assert_uint_eq(recording->row_count, 3);
    ck_assert_uint_eq(recording->best, 1);
    ck_assert(recording->rows[1].status == OUTCOME_OK && recording->rows[1].cost == 100000);
    recording_free(recording);
}
END_TEST

static const struct {
    const char *first;
    const char *second;
    enum feature_kind kind;
    size_t feature_count;
} knobs[] = {
    {"[4, 32, 6]", "[768, 1, 1]", FEATURE_SIZE, 3},
    {"[13, 8]", "[25, 4]", FEATURE_SIZE, 2},
    {"[-1, 8]", "[-1, 4]", FEATURE_SIZE, 2},
    {"['i', 'j', 'k']", "['k', 'i', 'j']", FEATURE_POSITION, 3},
    {"[0, 1, 2]", "[2, 0, 1]", FEATURE_POSITION, 3},
    {"['none', 'none']", "['unroll', 'vectorize']", FEATURE_CATEGORY, 2},
    {"0.5", "2", FEATURE_SIZE, 1},
    {"'float4'", "'a + b'", FEATURE_CATEGORY, 1},
    {"[1]", "'one'", FEATURE_CATEGORY, 1},
};

START_TEST(a_knob_comes_back_as_its_own_kind)
{
    struct recording *recording = load_pair(knobs[_i].first, knobs[_i].second);
    size_t count;
    ck_assert_int_eq(space_features(recording->space, &count)->kind, knobs[_i].kind);
    ck_assert_uint_eq(count, knobs[_i].feature_count);
    ck_assert(find(recording, recording->rows[0].config) == &recording->rows[0]);
    ck_assert(find(recording, recording->rows[1].config) == &recording->rows[1]);
    recording_free(recording);
}
END_TEST

START_TEST(values_that_no_knob_holds_become_labels)
{
    struct recording *recording = load_pair("{'a': 1}", "'two\\nlines'");
    ck_assert(recording_find(recording, (uint32_t[]){1}) == &recording->rows[1]);
    recording_free(recording);
}
END_TEST

START_TEST(a_file_that_names_nothing_is_named_by_its_path)
{
    struct recording *recording = load("in/fast_gemm_RTX_3090_T4.json",
                                       "{'results': [" T4_RESULT("{'k': 1}", "correct", "2", "ms"));
    ck_assert_str_eq(recording->kernel, "fast_gemm");
    ck_assert_str_eq(recording->device, "RTX_3090");
    assert_contains(recording->remarks.items[0], "T4.json: the file is cut short");
    recording_free(recording);
}
END_TEST

START_TEST(what_cannot_be_replayed_says_why)
{
    assert_contains(refusal(CACHE_HEADER), "file: the recording has no results");
    assert_contains(refusal(CACHE_HEADER "'1': {'x': 1, 'mode': 'a', 'time': 1e20},"),
                    "no valid result");
    assert_contains(refusal(LOG), "an AutoTVM log is not a recording");
    assert_contains(
        refusal("{'results': [" T4_RESULT("{'a': 1}", "correct", "2", "ms") ",\n" T4_RESULT(
            "{'b': 1}", "correct", "2", "ms") "]}"),
        "line 2: the result lacks the knob 'a'");
}
END_TEST

START_TEST(random_damage_loads_or_is_refused_as_bad_input)
{
    static const char *const samples[] = {
        CACHE, "{'results': [" T4_RESULT(
                   "{'k': [2, 4], 'o': ['i', 'j']}", "correct", "2",
                   "ms") "," T4_RESULT("{'k': [8, 1], 'o': ['j', 'i']}", "correct", "[1, 3]",
                                       "") "], 'metadata': {'shape': {'M': 8}}}"};
    static const char bytes[] = "{}[]',:\n\\-.019eNx ";
    struct rng rng = {_i};
    for (int round = 0; round < 2000; round++) {
        char *contents = xstrdup(samples[_i]);
        for (int edit = 0; edit <= round % 3; edit++) {
            contents[rng_below(&rng, strlen(contents))] = bytes[rng_below(&rng, sizeof bytes - 1)];
        }
        write_json("file", contents);
        struct error err;
        struct recording *recording = recording_load("file", &err);
        ck_assert_msg(recording ? recording->rows[recording->best].status == OUTCOME_OK
                                : err.kind == ERROR_INPUT,
                      "%s", contents);
        recording_free(recording);
        free(contents);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_rows_are_the_valid_configurations);
    tcase_add_test(tests, a_repeated_configuration_keeps_its_best_result);
    tcase_add_loop_test(tests, a_knob_comes_back_as_its_own_kind, 0, COUNT_OF(knobs));
    tcase_add_test(tests, values_that_no_knob_holds_become_labels);
    tcase_add_test(tests, a_file_that_names_nothing_is_named_by_its_path);
    tcase_add_test(tests, what_cannot_be_replayed_says_why);
    tcase_add_loop_test(tests, random_damage_loads_or_is_refused_as_bad_input, 0, 2);
}
