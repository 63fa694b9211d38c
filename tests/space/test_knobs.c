#include "space/layout.h"
#include "tests/space/spaces.h"

static struct space *make_knob(const char *source)
{
    return make_space(until_test_ends(xformat("{'knobs': {'K': %s}}", source)), "M=12");
}

static const char *const listings[][2] = {
    {"[4, 8, 4, 2]", "K=4 K=8 K=2"},
    {"'[d for d in range(1, M) if M % d == 0]'", "K=1 K=2 K=3 K=4 K=6"},
    {"[true, 'a b', 0.5]", "K=true K=a b K=0.5"},
    {"{'split': 'M // 3', 'parts': 3}", "K=4,1,1 K=2,2,1 K=1,4,1 K=2,1,2 K=1,2,2 K=1,1,4"},
    {"{'split': 'M', 'policy': 'power2'}", "K=12,1 K=6,2 K=3,4 K=2,8"},
    {"{'split': 6, 'policy': 'both'}", "K=6,1 K=3,2 K=2,3 K=2,4 K=1,6"},
    {"{'split': 'M', 'candidates': [[-1, 5], [3, 4], [-1, 4]]}", "K=3,5 K=3,4"},
    {"{'reorder': ['i', 'j', 'k']}", "K=i,j,k K=j,i,k K=i,k,j K=k,i,j K=j,k,i K=k,j,i"},
    {"{'reorder': ['i', 'j'], 'candidates': [['j', 'i']]}", "K=j,i"},
    {"{'annotate': ['i', 'j'], 'with': ['none', 'vec']}", "K=none,none K=vec,none K=none,vec"},
};

START_TEST(each_kind_has_its_values)
{
    struct space *space = make_knob(listings[_i][0]);
    struct text all = {0};
    for (uint32_t choice = 0; choice < space_choice_count(space, 0); choice++) {
        text_format(&all, "%s%s", choice ? " " : "", config_text(space, &choice));
    }
    ck_assert_str_eq(all.data, listings[_i][1]);
    text_clear(&all);
    space_free(space);
}
END_TEST

START_TEST(a_stocked_knob_is_shared_only_where_its_shape_variables_agree)
{
    const char *text = "{\"knobs\": {\"K\": {\"split\": \"M\"}}}";
    static const char *const shapes[] = {"M=4,N=1", "M=6,N=1", "M=4,N=2"};
    struct error err;
    cJSON *document = json_parse(text, strlen(text), &err);
    const struct json spec = json_root(document);
    struct knob_cache *cache = knob_cache_new();
    const struct paths *paths[COUNT_OF(shapes)];
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        struct shape shape = {0};
        assert_ok(shape_parse(&shape, shapes[i], &err), err);
        struct space *space = space_new_from(cache, &spec, &shape, &err);
        ck_assert_str_eq(config_text(space, &(uint32_t){0}), i == 1 ? "K=6,1" : "K=4,1");
        paths[i] = space->knobs[0].paths;
        space_free(space);
        shape_clear(&shape);
    }
    ck_assert_ptr_eq(paths[0], paths[2]);
    knob_cache_free(cache);
    cJSON_Delete(document);
}
END_TEST

static const struct {
    const char *source;
    uint32_t count;
} large_knobs[] = {
    {"{'split': '2**30', 'parts': 8}", 10295472},
    {"{'reorder': 'range(12)'}", 479001600},
    {"{'annotate': 'range(16)'}", 589824},
};

START_TEST(large_knobs_round_trip_without_a_list)
{
    struct space *space = make_knob(large_knobs[_i].source);
    ck_assert_uint_eq(space_choice_count(space, 0), large_knobs[_i].count);
    struct rng rng = {1};
    for (int i = 0; i < 200; i++) {
        uint32_t choice = rng_below(&rng, large_knobs[_i].count);
        uint32_t parsed;
        ck_assert(
            space_config_parse(space, until_test_ends(space_config_json(space, &choice)), &parsed));
        ck_assert_uint_eq(parsed, choice);
    }
    space_free(space);
}
END_TEST

START_TEST(a_move_changes_at_most_two_parts)
{
    struct space *space = make_knob(large_knobs[_i].source);
    size_t count;
    const struct feature *features = space_features(space, &count);
    struct rng rng = {2};
    int far_moves = 0;
    for (uint32_t choice = 12345, i = 0; i < 300; i++) {
        double before[KNOB_MAX_PARTS];
        double after[KNOB_MAX_PARTS];
        space_choice_features(space, 0, choice, before);
        choice = knob_move(space->knobs, &rng, choice);
        ck_assert_uint_eq(space_choice_features(space, 0, choice, after), count);
        int changed = 0;
        for (size_t part = 0; part < count; part++) {
            changed += before[part] != after[part];
            ck_assert(after[part] >= features[part].low && after[part] <= features[part].high);
        }
        ck_assert_int_gt(changed, 0);
        far_moves += changed > 2;
    }
    ck_assert_int_le(far_moves, 3);
    space_free(space);
}
END_TEST

static const char *const mistakes[][2] = {
    {"{'knobs': {'K': []}}", "knobs.K: the list is empty"},
    {"{'knobs': {'K': 4}}", "expected a list"},
    {"{'knobs': {'K': ['a\\nb']}}", "control character"},
    {"{'knobs': {'K': [9007199254740993]}}", "2^53"},
    {"{'knobs': {'K': [1], 'K': [2]}}", "appears twice"},
    {"{'knobs': {'K': {'spilt': 8}}}", "did you mean 'split'?"},
    {"{'knobs': {'K': {'split': 8, 'part': 2}}}", "did you mean 'parts'?"},
    {"{'knobs': {'K': {'split': 0}}}", "knobs.K.split: expected a whole number from 1"},
    {"{'knobs': {'K': {'split': 8, 'policy': 'factor'}}}", "did you mean 'factors'?"},
    {"{'knobs': {'K': {'split': 8, 'candidates': [[3, 2]]}}}", "should be 4, or -1"},
    {"{'knobs': {'K': {'split': '2**40', 'parts': 16}}}", "over the limit"},
    {"{'knobs': {'K': {'reorder': ['i', 'i']}}}", "appears twice"},
    {"{'knobs': {'K': {'reorder': 'range(13)'}}}", "over the limit of 12"},
    {"{'knobs': {'K': {'reorder': ['i', 'j'], 'candidates': [['i', 'i']]}}}", "each loop once"},
    {"{'knobs': {'K': {'values': [1, 2], 'when': 'K > 1'}}}", "its own knob"},
    {"{'knobs': {'TILE': [1]}, 'default': {'TIEL': 1}}", "did you mean 'TILE'?"},
    {"{'knobs': {'K': [1, 2]}, 'constraints': ['K < 2**70']}", "constraints[0]: overflow"},
    {"{'knobs': {'A': [1, 40], 'B': [1, 9]}, 'constraints': ['B ** A > 0']}", "with B=9 A=40"},
    {"{'knobs': {'A': [1, 2], 'B': ['x', 'y']}, 'constraints': ['A < B']}", "that type"},
};

START_TEST(explains_mistakes)
{
    assert_contains(space_error(mistakes[_i][0]), mistakes[_i][1]);
}
END_TEST

static const char mixed[] = "{'knobs': {'VEC': [4, 8], 'ROWS': {'split': 'M', 'parts': 3},"
                            " 'T': ['float', 'long int'], 'F': [1, 0.5], 'B': [true, false],"
                            " 'U': {'values': [1, 2], 'when': 'VEC > 4'}}}";

START_TEST(a_configuration_becomes_json_and_macros)
{
    struct space *space = make_space(mixed, "M=768");
    uint32_t config[6] = {0};
    struct strings words = {(char *[]){"ROWS=4,32,6", "T=long int", "U=2", "F=1.0"}, 4};
    struct error err;
    assert_ok(space_config_assign(space, &words, config, &err), err);
    ck_assert_str_eq(until_test_ends(space_config_json(space, config)),
                     "{\"B\":true,\"F\":1,\"ROWS\":[4,32,6],\"T\":\"long int\",\"U\":1,\"VEC\":4}");
    struct strings macros = {0};
    space_config_macros(space, config, &macros);
    ck_assert_str_eq(until_test_ends(strings_join(&macros, " ")),
                     "VEC=4 ROWS_0=4 ROWS_1=32 ROWS_2=6 T=long int F=1.0 B=1 U=1");
    ck_assert(!space_config_assign(space, &(struct strings){(char *[]){"VEC=5"}, 1}, config, &err));
    assert_contains(err.message, "VEC has no value '5'; it takes 4 8");
    strings_clear(&macros);
    space_free(space);
}
END_TEST

START_TEST(fits_a_configuration_from_another_shape)
{
    struct space *space = make_space(mixed, "M=240");
    const char *json = "{\"VEC\":16,\"ROWS\":[4,32,6],\"T\":\"half\",\"GONE\":1}";
    uint32_t config[6];
    ck_assert(!space_config_parse(space, json, config));
    ck_assert(space_config_fit(space, json, config));
    ck_assert_str_eq(config_text(space, config), "VEC=8 ROWS=1,40,6 T=float F=1 B=true U=1");
    ck_assert(!space_config_fit(space, "{\"GONE\":1}", config));
    space_free(space);
}
END_TEST

static const char *const defaults[][2] = {
    {"{}", "A=1 B=1 S=24,1"},
    {"{'B': 4}", "A=4 B=4 S=24,1"},
    {"{'A': 2, 'B': 8}", "A=2 B=2 S=24,1"},
    {"{'A': 16}", "A=8 B=1 S=24,1"},
    {"{'A': 7, 'S': [8, 8]}", "A=8 B=1 S=3,8"},
};

START_TEST(a_default_is_kept_as_far_as_it_fits)
{
    char *spec =
        xformat("{'knobs': {'A': [1, 2, 4, 8, 16], 'B': [1, 2, 4, 8], 'S': {'split': 'M'}},"
                " 'constraints': ['A >= B', 'M %% A == 0'], 'default': %s}",
                defaults[_i][0]);
    struct space *space = make_space(until_test_ends(spec), "M=24");
    uint32_t config[3];
    struct error err;
    assert_ok(space_default(space, config, &err), err);
    ck_assert_str_eq(config_text(space, config), defaults[_i][1]);
    space_free(space);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_has_its_values, 0, COUNT_OF(listings));
    tcase_add_test(tests, a_stocked_knob_is_shared_only_where_its_shape_variables_agree);
    tcase_add_loop_test(tests, large_knobs_round_trip_without_a_list, 0, COUNT_OF(large_knobs));
    tcase_add_loop_test(tests, a_move_changes_at_most_two_parts, 0, COUNT_OF(large_knobs));
    tcase_add_loop_test(tests, explains_mistakes, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, a_configuration_becomes_json_and_macros);
    tcase_add_test(tests, fits_a_configuration_from_another_shape);
    tcase_add_loop_test(tests, a_default_is_kept_as_far_as_it_fits, 0, COUNT_OF(defaults));
}
