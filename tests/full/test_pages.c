// The report and the dashboard in a browser. pages.py has the tests.
#include "tests/support/shell.h"

static const char *const pages[] = {"Report", "Dashboard"};

START_TEST(the_page_works_in_chromium)
{
    shell_expect(0,
                 "PYTHONPATH='" SOURCE_DIR "/bench' "
                 "/usr/bin/python3 -B '" SOURCE_DIR "/tests/full/pages.py' %s",
                 pages[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_page_works_in_chromium, 0, COUNT_OF(pages));
}
