#include "tests/support/shell.h"

static void write_spec(const char *constraints)
{
    char *spec = xformat("{'shape': {'M': 8}, 'knobs': {'V': [1, 2, 4, 64], 'R': {'split': 'M'},"
                         " 'U': {'values': [1, 2], 'when': 'V > 1'}}, 'constraints': [%s]}",
                         constraints);
    write_json("s.json", until_test_ends(spec));
}

START_TEST(counts_lists_and_samples)
{
    write_spec("'R[1] * V <= 8'");
    ck_assert_str_eq(shell_expect(0, "tune space s.json --count").out, "14\n");
    ck_assert_str_eq(shell_expect(0, "tune space s.json --count --shape M=3").out, "8\n");
    const char *list = shell_expect(0, "tune space s.json --list").out;
    ck_assert_uint_eq(count_lines(list), 14);
    ck_assert_double_eq(number_at(json_line(list, 0), "R.0"), 8);
    const char *samples = shell_expect(0, "tune space s.json --sample 20 --seed 1").out;
    ck_assert_uint_eq(count_lines(samples), 20);
    ck_assert_str_eq(shell_expect(0, "tune space s.json --sample 20 --seed 1").out, samples);
    ck_assert_str_ne(shell_expect(0, "tune space s.json --sample 20 --seed 2").out, samples);
    shell_expect(2, "tune space s.json --count --list");
}
END_TEST

START_TEST(explains_knobs_and_constraints)
{
    write_spec("'R[1] * V <= 8', 'U < 3'");
    const char *out = shell_expect(0, "tune space s.json").out;
    assert_contains(out, "never valid: 64");
    assert_contains(out, "R[1] * V is 1 to 512");
    assert_contains(out, "U < 3  (always holds)");
    assert_contains(out, "U only when V > 1");
    assert_contains(out, "Raw    32\nValid  14 ");
}
END_TEST

START_TEST(an_empty_space_says_why)
{
    write_spec("'V > 64', 'U < 3'");
    struct ran ran = shell_expect(0, "tune space s.json --count");
    ck_assert_str_eq(ran.out, "0\n");
    assert_contains(ran.err, "constraints[0]: V > 64");
    ck_assert_str_eq(shell_expect(0, "tune space s.json --list").out, "");
    assert_contains(shell_expect(2, "tune space s.json --sample 1").err, "V > 64");
    assert_contains(shell_expect(2, "tune space s.json").out, "V > 64  (never holds)");
}
END_TEST

START_TEST(an_overflow_is_an_error_and_no_count)
{
    write_spec("'(U + 1) ** V > 0'");
    struct ran ran = shell_expect(2, "tune space s.json --count");
    ck_assert_str_eq(ran.out, "");
    assert_contains(ran.err, "constraints[0]: overflow");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, counts_lists_and_samples);
    tcase_add_test(tests, explains_knobs_and_constraints);
    tcase_add_test(tests, an_empty_space_says_why);
    tcase_add_test(tests, an_overflow_is_an_error_and_no_count);
}
