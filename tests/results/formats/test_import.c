#include "base/file.h"
#include "tests/results/formats/samples.h"
#include "tests/support/shell.h"

static void assert_counts(struct ran ran, int imported, int duplicates, int skipped)
{
    const cJSON *counts = json_line(ran.out, 0);
    ck_assert_int_eq(number_at(counts, "imported"), imported);
    ck_assert_int_eq(number_at(counts, "duplicates"), duplicates);
    ck_assert_int_eq(number_at(counts, "skipped"), skipped);
}

START_TEST(twice_changes_nothing)
{
    write_json("a.log", LOG);
    write_json("b.json", CACHE);
    write_json("c.json", "{'results': [" T4_RESULT("{'x': 1}", "correct", "2", "ms") "]}");
    assert_counts(shell_expect(0, "tune import a.log b.json c.json --json"), 7, 0, 0);
    shell_expect(0, "cp tune.db before.db && gzip a.log b.json c.json");
    assert_counts(shell_expect(0, "tune import *.gz --json"), 0, 7, 0);
    shell_expect(0, "cmp tune.db before.db");
}
END_TEST

START_TEST(only_a_record_equal_in_every_field_is_a_duplicate)
{
    write_json("a.log", LOG_LINE("int8", "[2, 4]", "[[0.5], 0, 1, 16]")
                            LOG_LINE("int8", "[2,4]", "[[5e-1], 0, 1.0, 16]")
                                LOG_LINE("int8", "[2, 4]", "[[0.5], 0, 2, 16]"));
    assert_counts(shell_expect(0, "tune import a.log --json"), 2, 1, 0);
}
END_TEST

START_TEST(a_cut_last_line_is_skipped_and_comes_in_later)
{
    write_json("whole.log", LOG);
    struct ran ran = shell_expect(0, "head -c -20 whole.log > a.log && tune import a.log --json");
    assert_counts(ran, 2, 0, 1);
    assert_contains(ran.err, "a.log: line 3: skipped the last result");
    assert_counts(shell_expect(0, "tune import whole.log --json"), 1, 2, 0);
}
END_TEST

START_TEST(a_damaged_file_stays_out_whole_and_the_others_go_in)
{
    write_json("bad.log", LOG "{'input'\n" OLD_LOG_LINE);
    write_json("good.json", CACHE);
    struct ran ran = shell_expect(2, "tune import bad.log missing.log good.json --json");
    assert_contains(ran.err, "bad.log: line 4: not valid JSON");
    assert_contains(ran.err, "missing.log: No such file");
    assert_counts(ran, 3, 0, 0);
    assert_lacks(shell_expect(0, "tune export --format csv").out, "dense");
}
END_TEST

START_TEST(a_file_of_another_kind_makes_no_store)
{
    write_file("notes.txt", "hello\n");
    ck_assert_str_eq(shell_expect(2, "tune import notes.txt . --json").out, "");
    ck_assert(!file_exists("tune.db"));
}
END_TEST

START_TEST(workloads_that_differ_only_in_type_stay_apart)
{
    write_json("a.log", LOG_LINE("int8", "[2, 4]", "[[0.5], 0, 1, 16]") LOG);
    shell_expect(0, "tune import a.log");
    const char *tasks = shell_expect(2, "tune export --format t4").err;
    assert_contains(tasks, "{\"arg0_0\":8,\"arg0_1\":16,\"arg0_int8\":1,\"arg1_null\":1}");
    assert_contains(tasks, "\"arg0_float32\":1");
}
END_TEST

START_TEST(options_name_what_a_file_does_not)
{
    write_json("out.json", "{'results': [" T4_RESULT("{'x': 1}", "correct", "2", "ms") "]}");
    assert_contains(shell_expect(0, "tune import out.json").err,
                    "kernel 'out' (from the file's name; --kernel sets it)");
    shell_expect(0, "tune import out.json --kernel blur --device 'Big GPU' --shape N=4");
    const cJSON *names =
        json_line(shell_expect(0, "tune export blur --format t4 | tr -d '\\n'").out, 0);
    ck_assert_str_eq(text_at(names, "metadata.device"), "Big GPU");
    ck_assert(number_at(names, "metadata.shape.N") == 4);
}
END_TEST

START_TEST(a_pipe_is_read_like_a_file)
{
    write_json("a.log", LOG);
    assert_counts(shell_expect(0, "gzip < a.log | tune import /dev/stdin --json"), 3, 0, 0);
}
END_TEST

START_TEST(imported_results_answer_a_lookup_as_unverified)
{
    write_json("a.log", LOG);
    shell_expect(0, "tune import a.log");
    const cJSON *best = json_line(shell_expect(0, "tune best dense.x86 --json").out, 0);
    ck_assert(number_at(best, "time_ns") == 2000000);
    ck_assert(number_at(best, "config.tile.1") == 4);
    ck_assert(cJSON_IsFalse(json_at(best, "verified")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, twice_changes_nothing);
    tcase_add_test(tests, only_a_record_equal_in_every_field_is_a_duplicate);
    tcase_add_test(tests, a_cut_last_line_is_skipped_and_comes_in_later);
    tcase_add_test(tests, a_damaged_file_stays_out_whole_and_the_others_go_in);
    tcase_add_test(tests, a_file_of_another_kind_makes_no_store);
    tcase_add_test(tests, workloads_that_differ_only_in_type_stay_apart);
    tcase_add_test(tests, options_name_what_a_file_does_not);
    tcase_add_test(tests, a_pipe_is_read_like_a_file);
    tcase_add_test(tests, imported_results_answer_a_lookup_as_unverified);
}
