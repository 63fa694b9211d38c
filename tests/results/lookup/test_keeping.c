// Good results outlast failed runs, wrong clocks, prunes, merges and new snapshots.
#include "tests/results/lookup/fixture.h"

#define GOOD_RUN "1=40 2=30 4=20 8=10"

static const double YEAR_S = 3e7;

static void write_version(const char *level)
{
    write_kernel("[1, 2, 4, 8]", until_test_ends(xformat("'flags': ['-O%s'],", level)));
}

static void tune_well(struct run run)
{
    write_version("1");
    pretend_run(run, GOOD_RUN);
}

static int best_t(const char *arguments)
{
    return (int)number_at(best(arguments), "config.T");
}

static size_t count_tasks(const char *db)
{
    return count_lines(shell_expect(0, "tune list --json --db %s", db).out);
}

static const struct {
    const char *version;
    struct run run;
    const char *trials;
} mishaps[] = {
    {"2", {.interrupted = true}, ""},
    {"2", {.interrupted = true}, "1=build_error 2=build_error"},
    {"2", {.interrupted = true}, "1=crash"},
    {"1", {.fresh = true, .interrupted = true}, "1=41"},
    {"1", {.fresh = true, .interrupted = true}, "1=crash 2=crash 4=crash 8=crash"},
    {"1", {.compiler = "cc 99", .interrupted = true}, "1=41"},
    {"1", {.compiler = "cc 99", .interrupted = true}, "1=build_error 8=build_error"},
};

START_TEST(a_failed_or_interrupted_run_hides_nothing)
{
    tune_well((struct run){0});
    write_version(mishaps[_i].version);
    pretend_run(mishaps[_i].run, mishaps[_i].trials);
    write_version("1");
    shell_expect(0, "mkdir away && cd away && tune prune --yes --db ../tune.db && cd .. &&"
                    " tune snapshot && tune merge tune.db --db copy.db");
    const char *lookups[] = {"k", "k.json --exact", "k --db tune.snapshot", "k --db copy.db"};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        ck_assert_int_eq(best_t(lookups[i]), 8);
    }
    assert_contains(shell_expect(0, "tune list").out, "incomplete");
}
END_TEST

START_TEST(an_interrupted_run_counts_once_it_is_as_large_or_finds_a_fault)
{
    tune_well((struct run){0});
    pretend_run((struct run){.fresh = true, .interrupted = true},
                _i ? "1=5 2=6 4=7 8=8" : "1=5 8=wrong");
    ck_assert_int_eq(best_t("k"), 1);
}
END_TEST

START_TEST(an_old_compiler_stands_in_only_with_what_has_not_failed)
{
    tune_well((struct run){.compiler = "cc 0.1"});
    pretend_run((struct run){.interrupted = true}, "1=41 8=crash");
    ck_assert_int_eq(best_t("k.json"), 4);
    ck_assert_int_eq(best_t("k.json --exact"), 1);
    pretend_run((struct run){0}, "");
    ck_assert_int_eq(best_t("k.json"), 1);
}
END_TEST

START_TEST(prune_keeps_what_the_spec_here_would_use)
{
    tune_well((struct run){0});
    write_version(_i ? "1" : "2");
    pretend_run((struct run){.compiler = _i ? "cc 99" : NULL}, "1=5");
    write_version("1");
    assert_contains(shell_expect(0, "tune prune --yes").err, "may still use");
    ck_assert_int_eq(best_t("k.json --exact"), 8);
}
END_TEST

START_TEST(prune_needs_the_spec_to_drop_a_shapes_only_result)
{
    tune_well((struct run){0});
    pretend_run((struct run){.shape = "N=32"}, GOOD_RUN);
    write_version("2");
    pretend_run((struct run){0}, "1=5");
    shell_expect(0, "mkdir away && cd away && tune prune --yes --db ../tune.db");
    ck_assert_uint_eq(count_tasks("tune.db"), 2);
    shell_expect(0, "tune prune --yes");
    ck_assert_uint_eq(count_tasks("tune.db"), 1);
}
END_TEST

START_TEST(nothing_goes_for_an_edit_that_no_run_has_finished)
{
    tune_well((struct run){0});
    shell_expect(0, "tune snapshot");
    write_version("2");
    pretend_run((struct run){.db = "new.db", .interrupted = true}, _i ? "1=crash" : "1=5");
    shell_expect(
        0, "tune snapshot k.json --db new.db && tune merge new.db && tune prune k.json --yes");
    write_version("1");
    ck_assert_int_eq(best_t("k.json"), 8);
    ck_assert_int_eq(best_t("k.json --db tune.snapshot"), 8);
}
END_TEST

START_TEST(the_last_run_is_the_newest_whatever_the_clock_said)
{
    tune_well((struct run){.clock_error_s = YEAR_S});
    write_version("2");
    pretend_run((struct run){0}, "2=5");
    shell_expect(0, "rm k.json; tune prune --yes");
    ck_assert_int_eq(best_t("k"), 2);
}
END_TEST

// The laptop has the old version, which the main store has run too, or has never seen.
START_TEST(a_merge_does_not_believe_a_wrong_clock)
{
    tune_well((struct run){.db = "laptop.db", .clock_error_s = _i ? YEAR_S : 0});
    if (_i == 0) {
        tune_well((struct run){.clock_error_s = -YEAR_S});
    }
    write_version("2");
    pretend_run((struct run){.clock_error_s = _i ? 0 : -YEAR_S / 2}, "2=5");
    shell_expect(
        0,
        "tune merge laptop.db && cp tune.db was.db && tune merge laptop.db && cmp tune.db was.db");
    ck_assert_int_eq(best_t("k"), 2);
    shell_expect(0, "tune merge tune.db --db laptop.db");
    ck_assert_int_eq(best_t("k --db laptop.db"), 2);
}
END_TEST

START_TEST(a_merge_takes_up_a_later_version)
{
    tune_well((struct run){0});
    write_version("2");
    pretend_run((struct run){.db = "laptop.db"}, "2=5");
    shell_expect(0, "tune merge laptop.db");
    ck_assert_int_eq(best_t("k"), 2);
}
END_TEST

START_TEST(a_small_fresh_run_displaces_nothing_in_another_store)
{
    tune_well((struct run){0});
    pretend_run((struct run){.db = "laptop.db"}, "1=45");
    pretend_run((struct run){.db = "laptop.db", .fresh = true}, "1=41");
    const char *merge = _i ? "tune merge tune.db --db laptop.db" : "tune merge laptop.db";
    const char *db = _i ? "laptop.db" : "tune.db";
    shell_expect(0, "%s && cp %s was.db && %s && cmp %s was.db && tune prune --yes --db %s", merge,
                 db, merge, db, db);
    ck_assert_int_eq(best_t(_i ? "k --db laptop.db" : "k"), 8);
}
END_TEST

START_TEST(a_whole_fresh_run_displaces_another_stores_results)
{
    tune_well((struct run){0});
    shell_expect(0, "cp tune.db laptop.db");
    pretend_run((struct run){.db = "laptop.db", .fresh = true}, "1=60 2=50 4=70 8=80");
    shell_expect(0, "tune merge laptop.db");
    ck_assert_int_eq(best_t("k"), 2);
}
END_TEST

START_TEST(what_a_fresh_run_replaced_does_not_come_back)
{
    tune_well((struct run){0});
    shell_expect(0, "cp tune.db copy.db && tune snapshot");
    pretend_run((struct run){.fresh = true}, "1=60 2=50");
    shell_expect(0, "tune merge copy.db && tune snapshot");
    ck_assert_int_eq(best_t("k"), 2);
    ck_assert_int_eq(best_t("k --db tune.snapshot"), 2);
}
END_TEST

static void clone_with_a_snapshot(void)
{
    tune_well((struct run){0});
    pretend_run((struct run){.shape = "N=32"}, "2=1*");
    pretend_run((struct run){.device = "board"}, "4=1");
    pretend_import("cuda", "", "a", "{'x':1}", 1);
    shell_expect(0, "tune snapshot && rm tune.db");
}

START_TEST(a_snapshot_in_a_new_clone_keeps_the_committed_results)
{
    static const char *const trials[] = {"1=41", "1=crash 8=crash", ""};
    clone_with_a_snapshot();
    pretend_run((struct run){0}, trials[_i]);
    pretend_run((struct run){.shape = "N=16"}, "1=1");
    shell_expect(0, "tune snapshot k.json && cp tune.snapshot was && tune snapshot k.json && cmp "
                    "was tune.snapshot");
    ck_assert_uint_eq(count_tasks("tune.snapshot"), 5);
    ck_assert_int_eq(best_t("k.json --db tune.snapshot"), 8);
    ck_assert_int_eq(best_t("k.json --db tune.snapshot --device board"), 4);
    assert_contains(shell_expect(0, "tune show k --shape N=32 --db tune.snapshot").out,
                    "Assumes 2.");
}
END_TEST

START_TEST(a_snapshot_lets_go_of_a_winner_that_has_failed_since)
{
    tune_well((struct run){0});
    shell_expect(0, "tune snapshot");
    pretend_run((struct run){0}, _i ? "8=crash" : "8=wrong*");
    shell_expect(0, "tune snapshot");
    ck_assert_int_eq(best_t("k --db tune.snapshot"), 4);
}
END_TEST

START_TEST(a_snapshot_lets_go_of_an_old_version_as_prune_would)
{
    clone_with_a_snapshot();
    write_version("2");
    pretend_run((struct run){0}, "2=5");
    write_version("1");
    shell_expect(0, "tune snapshot");
    ck_assert_uint_eq(count_tasks("tune.snapshot"), 5);
    write_version("2");
    shell_expect(0, "tune snapshot");
    ck_assert_uint_eq(count_tasks("tune.snapshot"), 3); // The other device keeps its last winner.
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_or_interrupted_run_hides_nothing, 0, COUNT_OF(mishaps));
    tcase_add_loop_test(tests, an_interrupted_run_counts_once_it_is_as_large_or_finds_a_fault, 0,
                        2);
    tcase_add_test(tests, an_old_compiler_stands_in_only_with_what_has_not_failed);
    tcase_add_loop_test(tests, prune_keeps_what_the_spec_here_would_use, 0, 2);
    tcase_add_test(tests, prune_needs_the_spec_to_drop_a_shapes_only_result);
    tcase_add_loop_test(tests, nothing_goes_for_an_edit_that_no_run_has_finished, 0, 2);
    tcase_add_test(tests, the_last_run_is_the_newest_whatever_the_clock_said);
    tcase_add_loop_test(tests, a_merge_does_not_believe_a_wrong_clock, 0, 2);
    tcase_add_test(tests, a_merge_takes_up_a_later_version);
    tcase_add_loop_test(tests, a_small_fresh_run_displaces_nothing_in_another_store, 0, 2);
    tcase_add_test(tests, a_whole_fresh_run_displaces_another_stores_results);
    tcase_add_test(tests, what_a_fresh_run_replaced_does_not_come_back);
    tcase_add_loop_test(tests, a_snapshot_in_a_new_clone_keeps_the_committed_results, 0, 3);
    tcase_add_loop_test(tests, a_snapshot_lets_go_of_a_winner_that_has_failed_since, 0, 2);
    tcase_add_test(tests, a_snapshot_lets_go_of_an_old_version_as_prune_would);
}
