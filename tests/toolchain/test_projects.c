// Kernels inside a project: patterns of sources, and a build step of its own.
#include "base/file.h"
#include "tests/support/rig.h"
#include "tests/support/shell.h"

#define KNOBS "'entry': 'k', 'knobs': {'A': [1, 2, 3], 'B': [0, 10]}, " ONE_INT

static void write_library(void)
{
    write_file("é [1]/lib/k.c", "int forty(void);\nvoid k(int *out) { *out = forty() + A; }");
    write_file("é [1]/lib/a/b/forty.c", "int forty(void) { return 40; }");
    write_file("é [1]/lib/a/demo.c", "int unlinked(void);\nint main(void) { return unlinked(); }");
    write_file("é [1]/lib/old/forty.c", "#error");
    write_file("é [1]/lib/plain.c", "int forty(void);\nvoid k(int *out) { *out = forty() + 1; }");
    write_file("é [1]/lib/prepare.c", "int forty(void);\nvoid setup(int *out) { *out = forty(); }");
    write_json("é [1]/k.json",
               "{'source': ['lib/**/*.c', '!lib/old/*'], 'reference': 'lib/plain.c',"
               "'setup': './lib/prepare.c', 'entry': 'k', 'knobs': {'A': [1, 2]}, " ONE_INT "}");
}

START_TEST(patterns_find_the_library_and_not_the_harness)
{
    write_library();
    const cJSON *result = json_line(shell_expect(0, "tune run é*/k.json --json").out, 0);
    ck_assert_str_eq(text_at(result, "kernel"), "k");
    ck_assert_int_eq(number_at(result, "best.config.A"), 1);
    ck_assert_str_eq(text_at(result, "trials.1.status"), "wrong");
    write_file("main.c", "void k(int *);\nint main(void) { int out; k(&out); return out; }");
    shell_expect(0, "tune build é*/k.json --output libk.a && cc main.c libk.a");
    shell_expect(41, "./a.out");
    shell_expect(1, "nm libk.a | grep -E 'setup|main|unlinked'");
    shell_expect(3, "touch é*/lib/a/b/forty.c && cp é*/lib/a/demo.c \"$(echo é*)/lib/new.c\" && "
                    "tune best é*/k.json");
}
END_TEST

START_TEST(a_reference_that_lacks_the_entry_does_not_borrow_the_kernels)
{
    write_library();
    write_file("é [1]/lib/plain.c", "void other(int *out) { *out = 0; }");
    assert_contains(shell_expect(2, "tune run é*/k.json").err, "no function 'k'");
}
END_TEST

START_TEST(a_build_step_makes_the_kernel)
{
    write_file("k.c", "int more(void);\nvoid k(int *out) { *out = more() + B; }");
    write_file("more.txt", "int more(void) { return X; }");
    write_script("make.sh", "cc -xc -fPIC -DX=$X -c $1 -o more.o && ar rc libmore.a more.o");
    struct build_rig rig = {0};
    rig_open(&rig, "'source': 'k.c', 'build': ['./make.sh', 'more.txt'], 'env': {'X': '{A}00'},"
                   "'outputs': ['libmore.a'], " KNOBS);
    ck_assert_int_eq(rig.manifest.warnings.count, 0);
    ck_assert_int_eq(rig_result(&rig, "A=2 B=10"), 210);
    ck_assert_int_eq(rig_result(&rig, "A=3"), 300);
    ck_assert(!file_exists("libmore.a"));
    rig_close(&rig);
}
END_TEST

START_TEST(what_a_build_step_makes_ships_before_it_is_tuned)
{
    write_file("k.txt", "void k(int *out) { *out = 41 + A; }");
    write_json("k.json",
               "{'build': 'cc -xc -fPIC -DA={A} -c k.txt -o made.o', 'outputs': ['made.o'], " KNOBS
               "}");
    write_file("main.c", "void k(int *);\nint main(void) { int out; k(&out); return out; }");
    shell_expect(0,
                 "tune build k.json --output libk.a && tune emit k.json --or-default --object k.o");
    shell_expect(42, "cc main.c libk.a && ./a.out");
    shell_expect(42, "cc main.c k.o && ./a.out");
}
END_TEST

// Each compilation of `file` adds a line to the log of its name.
#define RULE(file, needs, options) \
    file ".o: " file ".c " needs "\n\techo >> $(LOGS)/" file ".log; cc -fPIC " options " -c $<\n"

static void open_incremental(struct build_rig *rig, const char *makefile, const char *build)
{
    write_file("Makefile", makefile);
    write_file("k.c", "#include \"a.h\"\nint slow(void);\nvoid k(int *out) { *out = slow() + A; }");
    write_file("slow.c", "int slow(void) { return 100 + B; }");
    write_file("a.in", "#define A {A}\n");
    rig_open(rig,
             until_test_ends(xformat("'build': %s, 'templates': {'a.h': 'a.in'}, 'env': {'LOGS': "
                                     "'%s'}, 'depends': ['k.c', 'slow.c', 'Makefile'],"
                                     "'outputs': ['k.o', 'slow.o'], 'incremental': true, " KNOBS,
                                     build, (char *)until_test_ends(realpath(".", NULL)))));
}

static size_t compilations(const char *file)
{
    return count_lines(shell_expect(0, "cat %s.log", file).out);
}

START_TEST(an_incremental_build_redoes_only_what_a_knob_touches)
{
    struct build_rig rig = {0};
    open_incremental(&rig, "all: k.o slow.o\n" RULE("k", "a.h", "") RULE("slow", "", "-DB=$(B)"),
                     "['make', 'B={B}']");
    for (int a = 1; a <= 3; a++) {
        ck_assert_int_eq(rig_result(&rig, until_test_ends(xformat("A=%d", a))), 100 + a);
    }
    ck_assert(compilations("k") == 3 && compilations("slow") == 1);
    ck_assert_int_eq(rig_result(&rig, "A=1 B=10"),
                     111); // make cannot see its own arguments change.
    rig_close(&rig);
}
END_TEST

START_TEST(a_build_that_misses_a_change_is_repeated_from_nothing)
{
    struct build_rig rig = {0};
    open_incremental(&rig, "all: k.o slow.o\n" RULE("k", "", "") RULE("slow", "", "-DB=$(B)"),
                     "['sh', '-c', 'make B={B}']");
    ck_assert_int_eq(rig_result(&rig, "A=1"), 101);
    ck_assert_int_eq(rig_result(&rig, "A=2"), 102);
    ck_assert_int_eq(rig_result(&rig, "A=2 B=10"), 112);
    rig_close(&rig);
}
END_TEST

START_TEST(a_commands_build_may_be_incremental)
{
    write_file("Makefile",
               "score: a.h slow\n\tcat a.h > $@\nslow:\n\techo >> $(LOGS)/slow.log; touch $@\n");
    write_file("a.in", "score: {A}\n");
    write_json("c.json", until_test_ends(xformat(
                             "{'language': 'command', 'build': ['make'], 'run': ['cat', "
                             "'score'], 'objective': 'score', 'outputs': ['score'],"
                             "'templates': {'a.h': 'a.in'}, 'env': {'LOGS': '%s'}, "
                             "'incremental': true, 'knobs': {'A': {'values': 'range(1, 200)'}}}",
                             (char *)until_test_ends(realpath(".", NULL)))));
    const cJSON *trials = json_at(
        json_line(shell_expect(0, "tune run c.json --strategy random --trials 100 --json").out, 0),
        "trials");
    const cJSON *trial;
    cJSON_ArrayForEach(trial, trials) {
        ck_assert_double_eq(number_at(trial, "value"), number_at(trial, "config.A"));
    }
    ck_assert_int_lt(compilations("slow"), cJSON_GetArraySize(trials)); // Once for each thread.
}
END_TEST

static const struct {
    const char *keys;
    const char *message;
} mistakes[] = {
    {"'source': 'src/*.c'", "no file matches 'src/*.c'"},
    {"'source': 'k.rs'", "give a \"build\" step"},
    {"'build': ['true']", "list in \"outputs\""},
    {"'build': ['true'], 'outputs': ['libk.so']", "a static library"},
    {"'build': ['no-such-compiler'], 'outputs': ['k.o']", "not installed"},
    {"'build': ['true'], 'outputs': ['k.o']", "the build made no 'k.o'"},
    {"'source': 'k.rs', 'language': 'c', 'incremental': true", "this needs a \"build\""},
};

START_TEST(a_mistake_is_named)
{
    write_file("k.rs", "");
    write_json("k.json", until_test_ends(xformat("{%s, " KNOBS "}", mistakes[_i].keys)));
    struct ran ran = shell("tune run k.json 2>&1");
    ck_assert_int_ne(ran.status, 0);
    assert_contains(ran.out, mistakes[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, patterns_find_the_library_and_not_the_harness);
    tcase_add_test(tests, a_reference_that_lacks_the_entry_does_not_borrow_the_kernels);
    tcase_add_test(tests, a_build_step_makes_the_kernel);
    tcase_add_test(tests, what_a_build_step_makes_ships_before_it_is_tuned);
    tcase_add_test(tests, an_incremental_build_redoes_only_what_a_knob_touches);
    tcase_add_test(tests, a_build_that_misses_a_change_is_repeated_from_nothing);
    tcase_add_test(tests, a_commands_build_may_be_incremental);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
}
