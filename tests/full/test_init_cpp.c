// `tune init` on C++, which needs g++.
#include "tests/support/shell.h"

static void write_kernel(const char *before, const char *after)
{
    write_file("my kernel.cpp",
               until_test_ends(xformat(
                   "#include <algorithm>\n#include <cstdint>\nusing real = float;\n"
                   "template <int Step> real scaled(real x) { return x * Step / Step; }\n"
                   "%s void fill(real *y, const std::int16_t *x, std::size_t n) noexcept {\n"
                   "    for (std::size_t i = 0; i < n; i++) y[i] = scaled<STEP>(x[i]);\n"
                   "} %s\n",
                   before, after)));
}

static const char *const linkages[][2] = {{"", ""}, {"extern \"C\"", ""}, {"extern \"C\" {", "}"}};

START_TEST(writes_a_spec_that_runs)
{
    write_kernel(linkages[_i][0], linkages[_i][1]);
    struct ran ran = shell_expect(0, "tune init 'my kernel.cpp'");
    assert_contains(ran.out, "for fill() at n=1048576.\nKnobs: STEP.");
    assert_lacks(ran.out, "Before it can run");
    assert_contains(read_file("my kernel.json"), "\"type\": \"int16\", \"size\": \"n\"");
    shell_expect(0, "tune try 'my kernel.json' --shape n=100");
}
END_TEST

START_TEST(drafts_an_instance_of_a_template_in_a_namespace)
{
    write_file("k.cpp", "#include <algorithm>\nnamespace dsp {\n"
                        "template <typename T, int Tile> void twice(T *y, const T *x, int n) {\n"
                        "  for (int t = 0; t < n; t += Tile)\n"
                        "    for (int i = t; i < std::min(t + Tile, n); i++) y[i] = x[i] + x[i];\n"
                        "}\n}\n");
    struct ran ran = shell_expect(0, "tune init k.cpp --entry 'dsp::twice<float, TILE>'");
    assert_contains(ran.out, "Knobs: TILE.");
    assert_contains(read_file("k.json"), "\"type\": \"float\", \"size\": \"n\"");
    shell_expect(0, "tune try k.json --shape n=100");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, writes_a_spec_that_runs, 0, COUNT_OF(linkages));
    tcase_add_test(tests, drafts_an_instance_of_a_template_in_a_namespace);
}
