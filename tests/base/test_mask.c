#include "base/mask.h"
#include "tests/support/suite.h"

static const char *masked(const char *message, const struct strings *more)
{
    char *copy = xstrdup(message);
    mask_environment(&copy, more);
    return until_test_ends(copy);
}

static const struct {
    const char *name;
    const char *value;
    const char *message;
    const char *expected; // Null if it is to stay.
} variables[] = {
    {"CONN", "hunter2", "login hunter2 refused", "login ${CONN} refused"},
    {"CONN", "swordfish", "-pswordfish", "-p${CONN}"},
    {"DB_PASS", "blue", "blue is no bluebird", "${DB_PASS} is no bluebird"},
    {"URL", "pg://me:tiger@db/x", "pg://me:tiger@db/x as tiger", "${URL} as ${URL}"},
    {"PEM", "Ab3dEf6h\nZy8xWv5u", "bad key:\nZy8xWv5u\n", "bad key:\n${PEM}\n"},
    {"LONG", "Ab3dEf6hZy8xWv5u", "...dEf6hZy8xWv5u, Ab3dEf6hZy", "...${LONG}, ${LONG}"},
    {"MODE", "expected", "expected 3, got 4", NULL},
    {"MAX_TOKENS", "1048576", "wrong at index 1048576", NULL},
    {"BUILD", "Release", "Release/k.o: error", NULL},
    {"CFLAGS", "-Werror", "[-Werror=unused]", NULL},
    {"TOOLS", "/usr/bin", "/usr/bin/ld: failed", NULL},
    {"USER", "builder12", "/home/builder12/k.c:1", NULL},
    {"API_KEY", "", "nothing", NULL},
};

START_TEST(masks_values_and_leaves_ordinary_words)
{
    clearenv();
    setenv(variables[_i].name, variables[_i].value, 1);
    const char *expected = variables[_i].expected;
    ck_assert_str_eq(masked(variables[_i].message, NULL),
                     expected ? expected : variables[_i].message);
}
END_TEST

START_TEST(masks_only_the_secrets_among_arguments)
{
    clearenv();
    char *words[] = {"./bench",        "--password=tiger", "--token",
                     "lion",           "kernel_test",      "xK9fQ2aa",
                     "--size=1048576", "data/in.bin",      "http://me:puma@host"};
    struct strings values = {0};
    mask_list_arguments(&(struct strings){words, COUNT_OF(words)}, &values);
    ck_assert_str_eq(
        masked("./bench tiger lion kernel_test xK9fQ2aa 1048576 data/in.bin puma", &values),
        "./bench ${password} ${token} kernel_test ${ARGUMENT} 1048576 data/in.bin ${ARGUMENT}");
    strings_clear(&values);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, masks_values_and_leaves_ordinary_words, 0, COUNT_OF(variables));
    tcase_add_test(tests, masks_only_the_secrets_among_arguments);
}
