#include "base/json.h"
#include "base/rng.h"
#include "tests/support/suite.h"

static const struct {
    const char *text;
    const char *message;
} mistakes[] = {
    {"{\n  \"é\": [1, 2,]\n}", "line 2, column 14: not valid JSON: remove the comma"},
    {"{\"a\": 1,\r\n}", "remove the comma"},
    {"{\"a\": 1} junk", "line 1, column 10"},
    {"// note\n{}", "JSON has no comments"},
    {"{'a': 1}", "double quotes"},
    {" \n", "it is empty"},
};

START_TEST(a_syntax_error_gets_its_place_and_likely_cause)
{
    struct error err;
    ck_assert(!json_parse(mistakes[_i].text, strlen(mistakes[_i].text), &err));
    ck_assert_int_eq(err.kind, ERROR_INPUT);
    assert_contains(err.message, mistakes[_i].message);
}
END_TEST

START_TEST(errors_in_values_name_their_path)
{
    const char *text = "\xef\xbb\xbf{\"args\": [{}, {\"szie\": 1.5, \"n\": 1, \"n\": 2}]}";
    struct error err;
    cJSON *document = json_parse(text, strlen(text), &err);
    const struct json root = json_root(document);
    const struct json args = json_member(&root, "args");
    const struct json first = json_first(&args);
    const struct json second = json_next(&first);
    ck_assert(!json_expect_object(&second, (const char *[]){"size", "n", NULL}, &err));
    ck_assert_str_eq(err.message, "args[1].szie: unknown key; did you mean 'size'?");
    ck_assert(!json_expect_object(&second, NULL, &err));
    ck_assert_str_eq(err.message, "args[1].n: this key appears twice");
    const struct json size = json_member(&second, "szie");
    ck_assert(!json_get_integer(&size, &(int64_t){0}, &err));
    assert_contains(err.message, "whole number");
    ck_assert_ptr_null(json_member(&second, "N").item);
    cJSON_Delete(document);
}
END_TEST

START_TEST(numbers_are_written_exactly)
{
    struct rng rng = {1};
    for (int i = 0; i < 10000; i++) {
        double number = rng_normal(&rng) * exp(40 * rng_normal(&rng));
        struct text text = {0};
        json_write(&text, &(cJSON){.type = cJSON_Number, .valuedouble = number});
        ck_assert(strtod(text.data, NULL) == number);
        text_clear(&text);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_syntax_error_gets_its_place_and_likely_cause, 0,
                        COUNT_OF(mistakes));
    tcase_add_test(tests, errors_in_values_name_their_path);
    tcase_add_test(tests, numbers_are_written_exactly);
}
