// After an edit, builds keep a winner that still passes, and tune check catches one that does not.
#include "tests/support/shipping.h"

static void tune_and_edit(double time_ns, const char *edit)
{
    write_step_kernel("'reference': 'plain.c', 'constraints': ['n % 8 == 0']");
    shell_expect(0, "sed -i 's/calls++, STEP/STEP/' k.c");
    record_trial(NULL, "n=64", "{\"STEP\":8}", time_ns);
    record_trial(NULL, "n=64", "{\"STEP\":4}", 2 * time_ns);
    record_trial(NULL, "n=128", "{\"STEP\":2}", time_ns);
    shell_expect(0, "%s", edit);
}

#define COMMENT "echo '// A comment.' >> k.c"
#define BREAK_STEP_8 "sed -i 's/3 \\* i + 1/& + (STEP == 8)/' k.c"

START_TEST(a_comment_keeps_the_winner)
{
    tune_and_edit(10, COMMENT " && cp tune.db before.db");
    struct ran ran = shell_expect(0, "tune emit k.json --or-default");
    assert_contains(ran.out, "#define STEP 8\n");
    assert_contains(ran.err, "keeping STEP=8");
    shell_expect(3, "tune best k.json");
    shell_expect(3, "tune best k.json --cflags");
    shell_expect(3, "tune emit k.json --exact");
    assert_contains(build_caller("--strict").err, "keeping STEP=2");
    ck_assert_str_eq(shell_expect(0, "./main 64 128").out, "8 2 ");
    shell_expect(0, "cmp tune.db before.db");
}
END_TEST

static const struct {
    const char *edit;
    int status;
    const char *out;
    const char *err;
} edits[] = {
    {BREAK_STEP_8, 0, "#define STEP 4\n", "STEP=8 is not kept"},
    {"sed -i 's/3 \\* i + 1/& + (STEP > 1)/' k.c", 3, "", "STEP=4 is not kept"},
    {"sed -i 's/return STEP/return (void)((volatile int *)out)[STEP == 8 ? n : 0], STEP/' k.c", 0,
     "#define STEP 4\n", "STEP=8 is not kept"},
    {COMMENT " && sed -i 's/\"knobs\": {/\"default\": {\"NEW\": 7}, &\"NEW\": [5, 7], /' k.json", 0,
     "#define NEW 7\n#define STEP 8\n", "keeping"},
};

START_TEST(only_what_passes_on_the_new_source_is_kept)
{
    tune_and_edit(10, edits[_i].edit);
    struct ran ran = shell_expect(edits[_i].status, "tune emit k.json");
    assert_contains(ran.out, edits[_i].out);
    assert_contains(ran.err, edits[_i].err);
}
END_TEST

START_TEST(another_devices_winner_is_not_kept)
{
    write_step_kernel("");
    struct device other;
    device_probe_cpu(&other);
    xstrset(&other.model, "Other");
    record_trial(&other, "n=64", "{\"STEP\":8}", 10);
    shell_expect(0, COMMENT);
    assert_contains(shell_expect(3, "tune emit k.json --device Other").err,
                    "cannot be verified here");
    shell_expect(3, "tune check k.json --device Other");
    device_clear(&other);
}
END_TEST

// No machine is as slow as the first stored time, or as quick as the second.
static const struct {
    double stored_ns;
    const char *edit;
    int status;
    const char *verdict;
} checks[] = {
    {1e9, "true", 0, "ok"},          {1e9, COMMENT, 0, "ok"},
    {1e9, BREAK_STEP_8, 1, "wrong"}, {1e9, "echo junk >> k.c", 1, "wrong"},
    {1e-3, COMMENT, 1, "slower"},
};

START_TEST(a_check_fails_on_a_regression)
{
    tune_and_edit(checks[_i].stored_ns, checks[_i].edit);
    shell_expect(0, "cp tune.db before.db");
    struct ran ran = shell_expect(checks[_i].status, "tune check k.json --json%s",
                                  _i == 0 ? "" : " --shape n=64");
    ck_assert_uint_eq(count_lines(ran.out), _i == 0 ? 2 : 1);
    ck_assert_str_eq(text_at(json_line(ran.out, 0), "status"), checks[_i].verdict);
    shell_expect(0, "cmp tune.db before.db");
}
END_TEST

START_TEST(a_check_with_no_winner_has_no_answer)
{
    write_step_kernel("");
    assert_contains(shell_expect(3, "tune check k.json").err, "tune run k.json");
    shell_expect(2, "tune check k.json --slowdown 0.5");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_comment_keeps_the_winner);
    tcase_add_loop_test(tests, only_what_passes_on_the_new_source_is_kept, 0, COUNT_OF(edits));
    tcase_add_test(tests, another_devices_winner_is_not_kept);
    tcase_add_loop_test(tests, a_check_fails_on_a_regression, 0, COUNT_OF(checks));
    tcase_add_test(tests, a_check_with_no_winner_has_no_answer);
}
