// tune list, snapshot, merge and prune.
#include "tests/results/lookup/fixture.h"

// Leaves five tasks: an old version, then on N=64 an old compiler and two generations, and on N=32
// an old compiler alone.
static void make_history(void)
{
    write_kernel("[1, 2, 4, 8, 16]", "'flags': ['-O1'],");
    pretend_run((struct run){0}, "1=1");
    write_kernel("[1, 2, 4, 8, 16]", "");
    pretend_run((struct run){.compiler = "cc 0.1"}, "1=2");
    pretend_run((struct run){.compiler = "cc 0.1", .shape = "N=32"}, "1=3");
    pretend_run((struct run){0}, "1=4");
    pretend_run((struct run){.fresh = true}, "1=50 2=40 4=30 8=20 16=wrong");
}

START_TEST(lists_what_is_stale)
{
    static const char *const states[] = {"current", "stale: measured anew", "old compiler",
                                         "stale: new compiler", "stale: old version"};
    make_history();
    const char *lines = shell_expect(0, "tune list --json").out;
    ck_assert_uint_eq(count_lines(lines), COUNT_OF(states));
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        ck_assert_str_eq(text_at(json_line(lines, i), "state"), states[i]);
    }
    const cJSON *current = json_line(lines, 0);
    ck_assert(number_at(current, "trials") == 5 && number_at(current, "ok") == 4);
    ck_assert(number_at(current, "best.time_ns") == 20);
    assert_contains(shell_expect(0, "tune list k.json").out, "current");
    assert_lacks(shell_expect(0, "echo '// more' >> k.c; tune list k.json").out, "current");
    shell_expect(3, "tune list other");
}
END_TEST

START_TEST(prunes_only_when_told_and_only_what_no_lookup_uses)
{
    make_history();
    pretend_import("cuda", "", "a", "{'x':1}", 1);
    const char *lookups = "tune best k --shape N=64 --shape N=32 && tune best old";
    const char *answers = shell_expect(0, "%s", lookups).out;
    struct ran preview = shell_expect(0, "cp tune.db before.db; tune prune --json");
    ck_assert_uint_eq(count_lines(preview.out), 3);
    assert_contains(preview.err, "--yes");
    shell_expect(0, "cmp tune.db before.db && tune prune --yes");
    ck_assert_uint_eq(count_lines(shell("tune list --json").out), 3);
    ck_assert_str_eq(shell_expect(0, "%s", lookups).out, answers);
    assert_contains(shell_expect(0, "tune prune").err, "Nothing is stale");
}
END_TEST

START_TEST(prunes_no_task_that_a_run_is_using)
{
    make_history();
    struct error err = {0};
    struct store *store = store_open("tune.db", STORE_WRITE, &err);
    ck_assert(store_task_claim(store, 1));
    assert_contains(shell_expect(0, "tune prune --yes").err, "a run is using");
    assert_contains(shell("tune list").out, "old version");
    store_close(store);
}
END_TEST

START_TEST(snapshots_the_leaders_reproducibly)
{
    make_history();
    shell_expect(
        0, "tune snapshot --top 2 && tune snapshot --top 2 --output b && cmp b tune.snapshot");
    ck_assert_str_eq(shell("tune best k --db b --top 9").out, shell("tune best k --top 2").out);
    shell_expect(0, "touch -d @1000 b && tune snapshot --top 2 --output b");
    ck_assert_str_eq(shell("stat -c '%%Y %%a' b").out, "1000 444\n");
    shell_expect(1, "grep -q secret-host b");
    assert_contains(shell_expect(2, "tune snapshot --output tune.db").err, "not a snapshot");
    shell_expect(2, "chmod u+w b; tune merge tune.db --db b");
    shell_expect(0, "cmp b tune.snapshot");
}
END_TEST

START_TEST(snapshots_the_winner_of_a_narrowed_space)
{
    make_history();
    write_kernel("[1, 2]", "");
    shell_expect(0, "tune snapshot k.json --top 1");
    ck_assert(number_at(best("k.json --db tune.snapshot"), "time_ns") == 40);
}
END_TEST

START_TEST(merges_idempotently_and_in_either_order)
{
    write_kernel("[1, 2, 4, 8]", "");
    pretend_run((struct run){.db = "a.db"}, "1=10 2=20 4=timeout");
    pretend_run((struct run){.db = "b.db"}, "1=wrong 4=15 8=30");
    pretend_run((struct run){.db = "b.db", .shape = "N=8"}, "2=1");
    pretend_import("cuda", "", "a", "{'x':1}", 1);
    shell_expect(
        0, "tune merge a.db b.db tune.db --db ab.db; tune merge tune.db b.db a.db --db ba.db");
    ck_assert(number_at(best("k --db ab.db"), "time_ns") == 15);
    ck_assert_str_eq(shell("tune list --db ab.db").out, shell("tune list --db ba.db").out);
    const char *again = "cp ab.db was.db; tune merge a.db b.db tune.db ab.db --db ab.db --json";
    const cJSON *counts = json_line(shell_expect(0, "%s", again).out, 0);
    ck_assert(number_at(counts, "trials") == 0 && number_at(counts, "kept") == 8);
    shell_expect(0, "cmp ab.db was.db");
}
END_TEST

START_TEST(merges_nothing_if_one_store_is_bad)
{
    make_history();
    shell_expect(2, "tune merge tune.db k.c --db new.db");
    shell_expect(1, "test -e new.db");
    assert_contains(shell_expect(2, "tune merge tune.db --db no/new.db").err, "the folder 'no'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lists_what_is_stale);
    tcase_add_test(tests, prunes_only_when_told_and_only_what_no_lookup_uses);
    tcase_add_test(tests, prunes_no_task_that_a_run_is_using);
    tcase_add_test(tests, snapshots_the_leaders_reproducibly);
    tcase_add_test(tests, snapshots_the_winner_of_a_narrowed_space);
    tcase_add_test(tests, merges_idempotently_and_in_either_order);
    tcase_add_test(tests, merges_nothing_if_one_store_is_bad);
}
