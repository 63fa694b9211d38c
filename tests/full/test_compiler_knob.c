// A knob chooses the compiler, and the winner is looked up and built with it.
#include "tests/support/shell.h"

// Only clang's code is quick. `which` tells a program whose code it was given.
static void write_kernel(const char *compilers)
{
    write_file("k.c", "#ifdef __clang__\n#define WAIT 1\n#else\n#define WAIT 100000\n#endif\n"
                      "int which(void) { return WAIT; }\n"
                      "void k(int *out, const int *in) {\n"
                      "    for (volatile int i = 0; i < WAIT; i++) {}\n"
                      "    *out = *in;\n}\n");
    write_json("k.json",
               until_test_ends(
                   xformat("{'source': 'k.c', 'compiler': '{CC}', 'knobs': {'CC': [%s]}, 'args': ["
                           "{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'},"
                           "{'name': 'in', 'type': 'int', 'size': 1}]}",
                           compilers)));
}

START_TEST(the_faster_compiler_wins_and_is_handed_over)
{
    write_kernel("'gcc', 'clang'");
    struct ran ran = shell_expect(0, "tune run k.json --json");
    ck_assert_str_eq(text_at(json_line(ran.out, 0), "best.config.CC"), "clang");
    assert_lacks(ran.err, "changes nothing");

    for (int by_name = 0; by_name < 2; by_name++) {
        ran = shell_expect(0, "tune best %s --json --top 2", by_name ? "k" : "k.json");
        assert_contains(text_at(json_line(ran.out, 0), "compiler"), "clang version");
        assert_lacks(text_at(json_line(ran.out, 0), "compiler"), "gcc");
        assert_lacks(ran.out, "new_compiler");
    }
    assert_contains(shell_expect(0, "tune best k.json --cflags").err, "build it with clang");

    write_file("main.c", "int which(void);\nint main(void) { return which(); }\n");
    shell_expect(0, "tune emit k.json --strict --compiler gcc --object k.o && gcc main.c k.o");
    shell_expect(1, "./a.out");
    assert_contains(shell_expect(3, "tune emit k.json --strict --compiler gcc").err,
                    "would be built with gcc");
    shell_expect(0, "tune build k.json --output libk.a && grep -q 'clang version' libk.a");
}
END_TEST

START_TEST(a_compiler_that_is_missing_or_no_knob_is_named)
{
    write_kernel("'gcc', 'clnag'");
    assert_contains(shell_expect(1, "tune run k.json").err, "'clnag' is not installed");
    shell_expect(0, "sed -i 's/{CC}/{CXX}/' k.json");
    assert_contains(shell_expect(2, "tune run k.json").err, "there is no knob 'CXX'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_compiler_that_is_missing_or_no_knob_is_named);
    tcase_add_test(tests, the_faster_compiler_wins_and_is_handed_over);
}
