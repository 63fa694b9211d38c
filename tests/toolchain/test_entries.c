// Entries as people write them: static, inline, and in a program.
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define KNOB "'knobs': {'A': [1, 2]}, " ONE_INT
#define PROGRAM                                                      \
    "int unlinked(void);\nint helper(void) { return unlinked(); }\n" \
    "int main(int argc, char **argv) { k(&argc); helper(); }\n"

static const char *const entries[] = {
    "static\nvoid k(int *out) { *out = 40 + A; }",
    "inline void k(int *out) { *out = 40 + A; }",
    "static void k(int *out);\nvoid k(int *out) { *out = 40 + A; }",
    ("#define FAST static inline __attribute__((always_inline))\n"
     "FAST void k(int *out) { *out = 40 + A; }"),
    "#include \"k.h\"\n",
    ("static void k(int *out) { *out = 40 + A; }\n" PROGRAM),
    ("void k(int *out) { *out = 40 + A; }\n" PROGRAM),
};

START_TEST(calls_a_c_function_of_any_linkage)
{
    write_file("k.h", "static inline void k(int *out) { *out = 40 + A; }");
    write_file("k.c", entries[_i]);
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'flags': ['-Wall', '-Werror'], " KNOB);
    ck_assert_int_eq(rig_result(&rig, "A=2"), 42);
    rig_close(&rig);
}
END_TEST

START_TEST(what_only_main_uses_is_not_compiled)
{
    write_file("k.c", "static void k(int *out) { *out = A; }\n"
                      "void other(void) { __asm__(\"no such instruction\"); }\n"
                      "int main(void) { other(); }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'compiler': 'gcc', " KNOB);
    ck_assert_int_eq(rig_result(&rig, "A=2"), 2);
    rig_close(&rig);
}
END_TEST

// The check's own calls are seen, and those behind a macro are found by trying.
START_TEST(a_long_library_is_compiled_only_as_far_as_it_is_used)
{
    write_file("k.c",
               until_test_ends(xformat(
                   "/*%20000s*/ void k(int *out) { *out = A; }\nint undo(int x) { return x - A; }\n"
                   "void other(void) { %s }",
                   "", _i ? "" : "__asm__(\"no such instruction\");")));
    write_file("check.h", "int undo(int);\n#define UNDO undo\n");
    write_file("check.c", until_test_ends(xformat(
                              "#include \"check.h\"\nint check(int *out) { return %s(*out); }",
                              _i ? "UNDO" : "undo")));
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'check': 'check.c', 'compiler': 'gcc', " KNOB);
    ck_assert_int_eq(rig_result(&rig, "A=1"), 1);
    ck_assert_int_eq(rig_result(&rig, "A=2"), 2);
    rig_close(&rig);
}
END_TEST

START_TEST(neither_arguments_nor_variables_become_constants)
{
    write_file(
        "k.c",
        "static int step = 3;\n"
        "static void k(int *out, int n)\n"
        "{ *out = n + step + 100 * (__builtin_constant_p(n) + __builtin_constant_p(step)); }\n"
        "int main(int argc, char **argv) { step = argc; k(&argc, 7); }");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'compiler': 'gcc', 'args': ["
                   "{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'},"
                   "{'name': 'n', 'type': 'int', 'value': 7}]");
    int out = 0;
    artifact_call(&rig_build(&rig, "", BUILD_DONE)->artifact, (void *[]){&out, &(int){7}});
    ck_assert_int_eq(out, 10);
    rig_close(&rig);
}
END_TEST

START_TEST(a_generated_source_a_reference_and_a_set_up_may_be_programs)
{
    write_file("plain.c", "static void k(int *out) { *out = 42; }\n" PROGRAM);
    write_file("setup.c", "static void setup(int *out) { *out = 5; }\nint main(void) { }");
    write_script("generate", "echo 'static void k(int *out) { *out = 40 + A; } int main() { }'");
    struct build_rig rig = {0};
    rig_open(&rig, "'generate': ['./generate'], 'entry': 'k', 'reference': 'plain.c', 'setup': "
                   "'setup.c', " KNOB);
    ck_assert_int_eq(rig_result(&rig, "A=2"), 42);
    int out = 0;
    artifact_call(builder_reference(rig.builder), (void *[]){&out});
    ck_assert_int_eq(out, 42);
    artifact_call(builder_setup(rig.builder), (void *[]){&out});
    ck_assert_int_eq(out, 5);
    rig_close(&rig);
}
END_TEST

START_TEST(a_library_has_the_entry_and_nothing_of_the_program)
{
    write_file("k.c", entries[_i]);
    write_json("k.json", "{'source': 'k.c', 'default': {'A': 2}, " KNOB "}");
    write_file("main.c", "#include \"k.h\"\nint main(void) { int out; k(&out); return out; }");
    shell_expect(0, "tune build k.json --output libk.a --header k.h && cc main.c libk.a");
    shell_expect(42, "./a.out");
    shell_expect(1, "nm -g --defined-only libk.a | grep -E 'main|helper|tune_entry|tune_call'");
}
END_TEST

START_TEST(an_object_keeps_its_program_whole)
{
    write_file("k.c", "static void k(int *out) { *out = 40 + A; }\n"
                      "int main(void) { int out; k(&out); return out; }");
    write_json("k.json", "{'source': 'k.c', 'default': {'A': 2}, " KNOB "}");
    shell_expect(0, "tune emit k.json --or-default --object k.o && cc k.o");
    shell_expect(42, "./a.out");
    ck_assert_str_eq(shell_expect(0, "nm -Pg --defined-only k.o | cut -d' ' -f1").out, "main\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, calls_a_c_function_of_any_linkage, 0, COUNT_OF(entries));
    tcase_add_test(tests, what_only_main_uses_is_not_compiled);
    tcase_add_loop_test(tests, a_long_library_is_compiled_only_as_far_as_it_is_used, 0, 2);
    tcase_add_test(tests, neither_arguments_nor_variables_become_constants);
    tcase_add_test(tests, a_generated_source_a_reference_and_a_set_up_may_be_programs);
    tcase_add_loop_test(tests, a_library_has_the_entry_and_nothing_of_the_program,
                        COUNT_OF(entries) - 2, COUNT_OF(entries));
    tcase_add_test(tests, an_object_keeps_its_program_whole);
}
