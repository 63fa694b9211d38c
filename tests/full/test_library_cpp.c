#include "tests/support/shell.h"

START_TEST(links_the_lookup_library_from_cpp)
{
    write_file("user.cc", "#include <tune.h>\n"
                          "int main() { tune_close(tune_open(\"tune.db\")); }\n");
    shell_expect(0,
                 "c++ -Wall -Wpedantic -Werror -I'%s/results/lookup/library' user.cc"
                 " -L'%s/lib' -ltune -Wl,--allow-shlib-undefined",
                 SOURCE_DIR, BUILD_DIR);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, links_the_lookup_library_from_cpp);
}
