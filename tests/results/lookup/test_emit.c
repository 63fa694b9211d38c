#include "tests/results/lookup/fixture.h"

static void tune_usual_kernel(void)
{
    write_kernel("[1, 2, 4]", "'default': {'T': 2},");
    pretend_run((struct run){0}, "2=20 4=10*");
}

START_TEST(writes_a_header_that_builds_the_kernel)
{
    tune_usual_kernel();
    shell_expect(0, "tune emit k.json --output k_tuned.h && cc -Werror -include k_tuned.h -c k.c");
    assert_contains(read_file("k_tuned.h"), "#define T 4\n#define S_0 16\n");
    assert_contains(read_file("k_tuned.h"), "10.0 ns");
    shell_expect(0, "mkdir far && cp tune.db far/a.db && cd far && tune emit k --db a.db |"
                    " cmp - ../k_tuned.h");
}
END_TEST

START_TEST(touches_the_header_only_when_it_changes)
{
    tune_usual_kernel();
    const char *emit = "tune emit k.json --output t.h && stat -c %Y t.h";
    shell_expect(0, "%s && touch -d @1000 t.h", emit);
    ck_assert_str_eq(shell("%s", emit).out, "1000\n");
    pretend_run((struct run){0}, "1=5*");
    ck_assert_str_ne(shell("%s", emit).out, "1000\n");
    assert_contains(read_file("t.h"), "#define T 1\n");
}
END_TEST

START_TEST(replaces_no_other_file)
{
    tune_usual_kernel();
    assert_contains(shell_expect(2, "tune emit k.json --output k.c").err, "not written by tune");
    shell_expect(2, "tune emit k.json --output tune.db");
    shell_expect(2, "tune emit k.json --output t.h --depfile tune.db");
    shell_expect(2, "tune emit k.json --output t.h --depfile k.json");
    write_file("Makefile", "CFLAGS := -O2 -pipe\n");
    shell_expect(2, "tune emit k.json --output t.h --depfile Makefile");
    shell_expect(2, "tune emit k.json --flags Makefile");
    shell_expect(0, "tune best k.json");
}
END_TEST

START_TEST(falls_back_on_the_default_only_when_asked)
{
    write_kernel("[1, 2, 4]", "'default': {'T': 2},");
    struct ran ran = shell_expect(0, "tune emit k.json --or-default");
    assert_contains(ran.out, "#define T 2\n");
    assert_contains(ran.out, "not tuned");
    assert_contains(ran.err, "default configuration");
    pretend_run((struct run){0}, "4=10");
    shell_expect(3, "tune emit k.json --shape N=32 --output t.h");
    shell_expect(1, "test -e t.h");
    assert_contains(shell("tune emit k.json --shape N=32 --or-default").out, "#define T 2\n");
    assert_contains(shell("tune emit k.json --shape N=32 --nearest").out, "borrowed");
    write_file("tune.db", "not a store");
    shell_expect(2, "tune emit k.json --or-default");
}
END_TEST

START_TEST(lists_the_kernels_files_and_the_store_in_a_depfile)
{
    write_kernel("[1]", "");
    shell_expect(0, "for i in 1 2; do tune emit k.json --or-default --db 'a $b.db' --output t.h"
                    " --depfile t.d || exit; done");
    const char *rules = read_file("t.d");
    ck_assert(text_starts_with(rules, "t.h: \\\n  /"));
    assert_contains(rules, "/k.json \\\n");
    assert_contains(rules, "/k.c \\\n");
    assert_contains(rules, "/a\\ $$b.db:\n");
}
END_TEST

START_TEST(keeps_a_stores_words_as_text)
{
    pretend_import("gpu */\n#error device", "", "", "{'a':'1\\n#error value','b':'$(touch x) y'}",
                   1);
    shell_expect(0, "tune emit old --output t.h && echo 'char *s = a b;' > t.c &&"
                    " cc -Wall -Werror -include t.h -c t.c");
    shell_expect(0, "eval cc $(tune best old --cflags) -c t.c && test ! -e x");
    pretend_import("board", "", "", "{'a b':1}", 1);
    assert_contains(shell_expect(2, "tune emit old --device board").err, "cannot be written");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, writes_a_header_that_builds_the_kernel);
    tcase_add_test(tests, touches_the_header_only_when_it_changes);
    tcase_add_test(tests, replaces_no_other_file);
    tcase_add_test(tests, falls_back_on_the_default_only_when_asked);
    tcase_add_test(tests, lists_the_kernels_files_and_the_store_in_a_depfile);
    tcase_add_test(tests, keeps_a_stores_words_as_text);
}
