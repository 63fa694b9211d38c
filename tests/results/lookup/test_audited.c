// Which trial is the recorded winner, and who says that it was audited.
#include "results/lookup/library/tune.h"
#include "tests/results/lookup/fixture.h"

static void expect_best(const char *arguments, int t, bool audited)
{
    const cJSON *answer = best(arguments);
    ck_assert_int_eq((int)number_at(answer, "config.T"), t);
    ck_assert_int_eq(cJSON_IsTrue(json_at(answer, "audited")), audited);
}

static void tune_and_kill(void)
{
    write_kernel("[1, 2, 4, 8, 16]", "");
    pretend_run((struct run){0}, "1=50* 2=30* 4=20 8=10 16=5?");
}

START_TEST(keeps_the_audited_winner_ahead_of_quicker_trials)
{
    tune_and_kill();
    expect_best("k.json", 2, true);
    expect_best("k", 2, true);
    const char *lines = shell_expect(0, "tune best k --top 3 --json").out;
    ck_assert(number_at(json_line(lines, 1), "config.T") == 16);
    ck_assert(number_at(json_line(lines, 2), "config.T") == 8);
    ck_assert(cJSON_IsFalse(json_at(json_line(lines, 1), "audited")));
}
END_TEST

START_TEST(gives_the_best_valid_trial_unaudited_once_the_winner_is_invalid)
{
    tune_and_kill();
    write_kernel("[1, 4, 8]", "");
    expect_best("k.json", 8, false);
}
END_TEST

START_TEST(forgets_an_audit_when_the_default_changes)
{
    tune_and_kill();
    write_kernel("[1, 2, 4, 8, 16]", "'default': {'T': 4},");
    expect_best("k.json", 16, false);
}
END_TEST

START_TEST(borrows_the_winner_but_not_its_audit)
{
    tune_and_kill();
    expect_best("k --shape N=128", 2, false);
}
END_TEST

START_TEST(a_snapshot_keeps_the_winner_and_its_marks)
{
    tune_and_kill();
    shell_expect(0, "tune snapshot --top 1");
    struct tune_store *store = tune_open("tune.snapshot");
    const struct tune_answer *exact = tune_lookup(store, "k", NULL, NULL, TUNE_EXACT);
    const struct tune_answer *near = tune_lookup(store, "k", "N=32", NULL, TUNE_NEAREST);
    ck_assert(tune_integer(exact, "T", 0) == 2 && exact->audited);
    ck_assert_str_eq(exact->assumptions, "Assumes 2.");
    ck_assert(near->status == TUNE_OK && !near->audited && !near->assumptions);
    tune_answer_free(exact);
    tune_answer_free(near);
    tune_close(store);
}
END_TEST

START_TEST(listings_reports_and_exports_agree)
{
    tune_and_kill();
    const char *commands[] = {"list", "show"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const cJSON *task = json_line(shell_expect(0, "tune %s --json", commands[i]).out, 0);
        ck_assert(number_at(task, "best.config.T") == 2 &&
                  cJSON_IsTrue(json_at(task, "best.audited")));
        ck_assert_str_eq(text_at(task, "best.assumptions.0"), "Assumes 2.");
    }
    assert_contains(shell_expect(0, "tune show").out, "T=8 S=8,8  (not audited)");
    assert_contains(shell_expect(0, "tune report --output -").out, "[\"Assumes 2.\"]");
    ck_assert_str_eq(shell("tune export --format csv | tr -d '\\r' | sed 's/.*,//' | xargs").out,
                     "audited true true false false false\n");
    ck_assert_str_eq(shell("tune export --format t4 | grep -c '\"audited\":true'").out, "2\n");
    shell_expect(0, "tune export --format t4 >k.t4.json && tune import k.t4.json --db other.db");
    expect_best("k --db other.db", 16, false);
}
END_TEST

START_TEST(says_so_where_no_trial_was_audited)
{
    write_kernel("[1, 2]", "");
    pretend_run((struct run){0}, "1=20 2=10");
    expect_best("k", 2, false);
    ck_assert(cJSON_IsFalse(json_at(json_line(shell("tune list --json").out, 0), "best.audited")));
    assert_contains(shell_expect(0, "tune show").out, "has not been audited");
}
END_TEST

static const struct {
    const char *earlier;
    const char *later;
    int t;
    bool audited;
} merges[] = {
    {"1=50 2=30*", "1=50 4=10", 2, true},      // A quicker trial has to be audited first.
    {"1=50 2=30*", "1=50 2=20", 2, true},      // The mark goes with the configuration.
    {"1=50 2=30*", "1=50 2=wrong", 1, false},  // Wrong outputs outweigh it,
    {"1=50 2=wrong*", "1=50 2=30*", 1, false}, // and so does a failure on the same terms,
    {"1=50 2=wrong?", "1=50 2=30*", 2, true},  // but not one on older terms.
    {"1=50 2=30? 4=10", "1=50 2=30*", 2, true},
};

START_TEST(merges_marks_in_either_order)
{
    write_kernel("[1, 2, 4]", "");
    pretend_run((struct run){.db = "a.db"}, merges[_i].earlier);
    pretend_run((struct run){.db = "b.db"}, merges[_i].later);
    shell_expect(0, "tune merge a.db b.db a.db --db ab.db && tune merge b.db a.db --db ba.db");
    expect_best("k --db ab.db", merges[_i].t, merges[_i].audited);
    expect_best("k --db ba.db", merges[_i].t, merges[_i].audited);
}
END_TEST

START_TEST(a_mark_lasts_only_while_its_trial_stays_ok)
{
    write_kernel("[1, 2]", "");
    pretend_run((struct run){0}, "1=50 2=30* 2=25");
    expect_best("k", 2, true);
    pretend_run((struct run){0}, "2=crash 2=25");
    expect_best("k", 2, false);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, keeps_the_audited_winner_ahead_of_quicker_trials);
    tcase_add_test(tests, gives_the_best_valid_trial_unaudited_once_the_winner_is_invalid);
    tcase_add_test(tests, forgets_an_audit_when_the_default_changes);
    tcase_add_test(tests, borrows_the_winner_but_not_its_audit);
    tcase_add_test(tests, a_snapshot_keeps_the_winner_and_its_marks);
    tcase_add_test(tests, listings_reports_and_exports_agree);
    tcase_add_test(tests, says_so_where_no_trial_was_audited);
    tcase_add_loop_test(tests, merges_marks_in_either_order, 0, COUNT_OF(merges));
    tcase_add_test(tests, a_mark_lasts_only_while_its_trial_stays_ok);
}
