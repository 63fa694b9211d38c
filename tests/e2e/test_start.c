// The configurations that a spec asks to have tried first.
#include "tests/support/shell.h"

static void write_spec(const char *start)
{
    write_file("k.c", "void k(int *y, const int *x) { y[0] = x[0] + 0 * (A + B); }\n");
    write_json("k.json", until_test_ends(xformat(
                             "{'source': 'k.c', 'knobs': {'A': 'range(50)', 'B': 'range(50)'},"
                             " 'default': {'B': 7}, 'constraints': ['A != 13'], 'start': %s,"
                             " 'args': [{'name': 'y', 'type': 'int', 'size': 1, 'role': 'out'},"
                             " {'name': 'x', 'type': 'int', 'size': 1}]}",
                             start)));
}

START_TEST(they_follow_the_default_which_completes_them)
{
    write_spec("[{'A': 13}, {'A': 41}, {'A': 0}, {'A': 99, 'B': 3}, {'A': 2}]");
    shell_expect(0, "tune run k.json --trials 3 --json >result");
    const char *result = read_file("result");
    assert_contains(result, "\"trials\":[{\"config\":{\"A\":0,\"B\":7}");
    assert_contains(result, "{\"A\":41,\"B\":7}");
    assert_contains(result, "{\"A\":49,\"B\":3}");

    const cJSON *resumed = json_line(shell_expect(0, "tune run k.json --trials 4 --json").out, 0);
    ck_assert_double_eq(number_at(resumed, "trials.3.config.A"), 2);
}
END_TEST

START_TEST(a_mistake_is_named)
{
    write_spec("[{'A': 1}, {'AA': 1}]");
    assert_contains(shell_expect(2, "tune run k.json").err, "start[1]: ");
    write_spec("{'A': 1}");
    assert_contains(shell_expect(2, "tune run k.json").err, "start: ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, they_follow_the_default_which_completes_them);
    tcase_add_test(tests, a_mistake_is_named);
}
