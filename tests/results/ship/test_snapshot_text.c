// A snapshot is text that a team can commit, review and check out anywhere.
#include "schema/store/store.h"
#include "tests/support/shipping.h"

static void write_snapshot(void)
{
    write_step_kernel("'constraints': ['n % 8 == 0']");
    record_trial(NULL, "n=64", "{\"STEP\":8}", 0.1 + 0.2);
    record_trial(NULL, "n=128", "{\"STEP\":2}", 30);
    shell_expect(0, "tune snapshot");
}

START_TEST(a_new_result_changes_only_its_own_lines)
{
    write_snapshot();
    shell_expect(0, "cp tune.snapshot old && rm tune.db");
    record_trial(NULL, "n=32", "{\"STEP\":4}", 12.5);
    struct ran ran = shell_expect(1, "tune snapshot && diff old tune.snapshot");
    assert_contains(ran.out, "> trial\tconfig={\"STEP\":4}\tstatus=\"ok\"\tcost=12.5");
    assert_contains(ran.out, "shape={\"n\":32}");
    assert_lacks(ran.out, "\n<");
}
END_TEST

START_TEST(a_device_keeps_its_winner_until_it_is_tuned_again)
{
    write_snapshot();
    struct device other;
    device_probe_cpu(&other);
    xstrset(&other.model, "Other");
    shell_expect(0, "rm tune.db && echo '// A comment.' >> k.c");
    record_trial(&other, "n=64", "{\"STEP\":4}", 10);
    shell_expect(0, "tune run k.json --trials 1 --db mine.db && cp tune.snapshot mine.snapshot");
    struct error err;
    struct store *store = store_open("tune.db", STORE_WRITE, &err);
    assert_ok(store && store_task_finish(store, 1, &err), err);
    store_close(store);
    struct ran ran = shell_expect(0, "tune snapshot k.json && tune emit k.json --db tune.snapshot");
    assert_contains(ran.out, "#define STEP 8\n");
    shell_expect(0, "tune snapshot k.json --db mine.db --output mine.snapshot");
    assert_lacks(read_file("mine.snapshot"), "config={\"STEP\":8}");
    device_clear(&other);
}
END_TEST

static const char *const checkouts[] = {"cat", "sed 's/$/ \\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                        "sed 'G; s/$/ /'"};

START_TEST(it_answers_as_its_store_does_however_it_is_saved)
{
    write_snapshot();
    const char *expected = shell_expect(0, "tune best k.json --json").out;
    struct ran ran = shell_expect(
        0, "%s < tune.snapshot > copy && tune best k.json --json --db copy", checkouts[_i]);
    ck_assert_str_eq(ran.out, expected);
}
END_TEST

static const struct {
    const char *edit;
    const char *message;
} damages[] = {
    {"head -n 4", "is cut short"},
    {"sed '3i<<<<<<< HEAD'", "merge conflict on line 3"},
    {"sed 's/cost=30/cost=3o/'", "is damaged on line 4"},
    {"sed 's/status=/state=/'", "is damaged on line 4"},
    {"sed /^task/d", "is damaged on line 3"},
    {"sed '1s/[0-9][0-9]*/999/'", "is newer than this tune"},
};

START_TEST(damage_is_named)
{
    write_snapshot();
    struct ran ran = shell_expect(2, "%s < tune.snapshot > copy && tune best k.json --db copy",
                                  damages[_i].edit);
    assert_contains(ran.err, damages[_i].message);
}
END_TEST

static const char *const lookups[] = {
    "tune best k.json --shape n=8 --exact --db 'a b.snapshot'",
    "tune best k --shape n=8 --exact --db 'a b.snapshot'",
    "TUNE_DB='a b.snapshot' tune emit k.json --shape n=8",
    "tune emit k.json --db new.snapshot",
};

START_TEST(following_the_advice_gives_the_answer)
{
    write_snapshot();
    shell_expect(0, "rm tune.db && mv tune.snapshot 'a b.snapshot'");
    const char *advice = strstr(shell_expect(3, "%s", lookups[_i]).err, "To tune it: ");
    ck_assert_ptr_nonnull(advice);
    shell_expect(0, "%s", advice + strlen("To tune it: "));
    shell_expect(0, "%s", lookups[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_result_changes_only_its_own_lines);
    tcase_add_test(tests, a_device_keeps_its_winner_until_it_is_tuned_again);
    tcase_add_loop_test(tests, it_answers_as_its_store_does_however_it_is_saved, 0,
                        COUNT_OF(checkouts));
    tcase_add_loop_test(tests, damage_is_named, 0, COUNT_OF(damages));
    tcase_add_loop_test(tests, following_the_advice_gives_the_answer, 0, COUNT_OF(lookups));
}
