// A search over many flags ends with only those that matter.
#include "tests/support/shell.h"

// Each of the knobs F0, F1... is empty, or defines M0, M1...
static void write_spec(size_t count, const char *before_flags, const char *members)
{
    struct text flags = {0};
    struct text knobs = {0};
    for (size_t i = 0; i < count; i++) {
        text_format(&flags, ", '{F%zu}'", i);
        text_format(&knobs, "%s'F%zu': ['', '-DM%zu']", i ? ", " : "", i, i);
    }
    write_json("k.json", until_test_ends(xformat("{%s%s], 'knobs': {%s}, %s}", before_flags,
                                                 flags.data, knobs.data, members)));
    text_clear(&flags);
    text_clear(&knobs);
}

START_TEST(a_command_keeps_only_the_options_that_lower_its_cost)
{
    write_file("cost.sh", "c=100\nfor f; do case $f in\n"
                          "-DM7) c=$((c - 30));; -DM150) c=$((c - 1));; -DM99) c=$((c + 9));;\n"
                          "esac; done\necho $c\n");
    write_spec(200, "'run': ['sh', 'cost.sh'", "'language': 'command', 'objective': 'cost'");
    struct ran ran = shell_expect(0, "tune run k.json --seed 1 %s", _i ? "--trials 120" : "");
    assert_contains(ran.out, "winner    F7=-DM7 F150=-DM150\n");
    assert_contains(ran.err, "cost 100  (the default)\n");
    assert_contains(shell_expect(0, "tune best k").out, "cost 69  F7=-DM7 F150=-DM150\n");
    assert_contains(shell_expect(0, "tune run k.json --seed 1 --trials 100").out,
                    "winner    F7=-DM7 F150=-DM150\n");
}
END_TEST

START_TEST(a_kernel_keeps_only_the_flags_that_change_its_time)
{
    write_file("k.c", "void k(int *out, const int *in) {\n#ifndef M11\n"
                      "    for (volatile int i = 0; i < 100000; i++) {}\n#endif\n"
                      "    *out = *in;\n}\n");
    write_spec(24, "'flags': ['-O1'",
               "'source': 'k.c', 'args': [{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'},"
               "{'name': 'in', 'type': 'int', 'size': 1}]");
    assert_contains(shell_expect(0, "tune run k.json --seed 1 --trials 48").out,
                    "winner    F11=-DM11\n");
    struct ran ran = shell_expect(0, "tune best k.json --cflags");
    ck_assert_str_eq(ran.out, "-DM11\n");
    assert_lacks(shell_expect(0, "tune best k").out, "not audited");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_command_keeps_only_the_options_that_lower_its_cost, 0, 2);
    tcase_add_test(tests, a_kernel_keeps_only_the_flags_that_change_its_time);
}
