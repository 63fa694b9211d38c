// What users give `tune run` in place of the usual spec.
#include "tests/e2e/kernel.h"

START_TEST(a_kernel_without_knobs_is_checked_and_timed)
{
    kernel_write("", "'reference': 'reference.c'");
    ck_assert_uint_eq(trial_count(kernel_run(0, "")), 1);
    assert_contains(shell_expect(0, "tune try k.json").out, "(no knobs): ok");
    assert_contains(shell_expect(0, "tune export k.json --format csv").out, ",ok,");
    assert_contains(shell_expect(2, "tune space k.json").err, "no \"knobs\"");
    kernel_write("y[0] = 7;", "'reference': 'reference.c'");
    ck_assert_str_eq(text_at(kernel_run(1, ""), "trials.0.status"), "wrong");
}
END_TEST

START_TEST(a_linked_spec_finds_its_files_beside_the_link_or_else_beside_its_target)
{
    kernel_write("y[0] *= X;", REFERENCE "'knobs': {'X': [1]}");
    shell_expect(0, "mkdir links && ln -s ../k.json links/k.json && tune run links/k.json");
    shell_expect(0, "tune best k.json --exact");
    shell_expect(0, "mv k.c reference.c links && tune best links/k.json --exact");
}
END_TEST

START_TEST(a_source_or_a_name_in_place_of_the_spec_gets_the_spec_named)
{
    kernel_write("", "'knobs': {}");
    assert_contains(shell("tune run k.c --trials 1").err, "k.json");
    assert_contains(shell_expect(2, "tune run k").err, "Did you mean its spec, 'k.json'?");
}
END_TEST

START_TEST(the_lookup_that_a_run_of_several_shapes_suggests_succeeds)
{
    kernel_write("", REFERENCE "'shapes': [{'N': 8}, {'N': 16}]");
    const char *lookup = strstr(shell_expect(0, "tune run k.json").err, "  tune best ");
    ck_assert_ptr_nonnull(lookup);
    assert_contains(shell_expect(0, "%.*s", (int)strcspn(lookup, "\n"), lookup).out, "-DN=");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_lookup_that_a_run_of_several_shapes_suggests_succeeds);
    tcase_add_test(tests, a_kernel_without_knobs_is_checked_and_timed);
    tcase_add_test(tests, a_linked_spec_finds_its_files_beside_the_link_or_else_beside_its_target);
    tcase_add_test(tests, a_source_or_a_name_in_place_of_the_spec_gets_the_spec_named);
}
