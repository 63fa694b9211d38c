// The pages of the manual that have commands which need more than gcc.
#include "tests/support/manual.h"

START_TEST(all_the_commands_of_a_page_succeed)
{
    const char *page = manual_pages()->items[_i];
    const char *text = manual_read(page);
    if (strstr(text, "\n```sh full\n") || strstr(text, "\n```console full\n")) {
        manual_run(page, true);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, all_the_commands_of_a_page_succeed, 0, (int)manual_pages()->count);
}
