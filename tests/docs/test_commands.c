// The manual's commands run as they are written. tests/full/ runs those that need more than gcc.
#include "tests/support/manual.h"

START_TEST(the_commands_of_a_page_succeed)
{
    manual_run(manual_pages()->items[_i], false);
}
END_TEST

static const char *const broken_blocks[] = {
    "```sh\ntune space k.json --no-such-option\n```\n",
    "```sh\necho $(tune best k.json --cflags)\n```\n",
    "```sh\ntune best k | cat\n```\n",
    "```console\n$ tune rnu k.json\nSome output\n```\n",
};

START_TEST(a_failing_command_is_reported_with_its_line)
{
    shell_expect(0, "mkdir -p top/examples scratch && ln -s '%s/tests' top/tests", SOURCE_DIR);
    write_file("top/page.md", until_test_ends(xformat("```json k.json\n{\"knobs\": {}}\n```\n"
                                                      "```sh not-run\nfalse\n```\n"
                                                      "```sh\ntune space k.json\n```\n%s",
                                                      broken_blocks[_i])));
    struct ran ran = shell_expect(
        1, "cd scratch && bash ../top/tests/docs/run_page.sh ../top '%s' page.md", BUILD_DIR);
    assert_contains(ran.err, "page.md:11: exit status");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_commands_of_a_page_succeed, 0, (int)manual_pages()->count);
    tcase_add_loop_test(tests, a_failing_command_is_reported_with_its_line, 0,
                        COUNT_OF(broken_blocks));
}
