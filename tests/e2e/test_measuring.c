// What `tune run` does around each call, so that a time means what it seems to.
#include "tests/e2e/kernel.h"

static const char *status_of(const cJSON *result, int x)
{
    return text_at(trial_with(result, x), "status");
}

START_TEST(an_earlier_candidates_output_hides_no_missing_write)
{
    kernel_write("", REFERENCE "'knobs': {'X': [0, 1]}");
    shell_expect(0, "sed -i 's/i < N/i < N - X/' k.c");
    const cJSON *trial = trial_with(kernel_run(0, "--no-cutoff"), 1);
    ck_assert_str_eq(text_at(trial, "status"), "wrong");
    assert_contains(text_at(trial, "message"), "left unwritten");
}
END_TEST

START_TEST(repeats_do_not_accumulate_in_an_inout_buffer)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': [0, 1]}");
    shell_expect(0, "sed -i 's/y\\[i] =/y[i] +=/' k.c reference.c && sed -i s/out/inout/ k.json");
    const cJSON *result = kernel_run(0, "--no-cutoff");
    ck_assert_str_eq(status_of(result, 0), "ok");
    ck_assert_str_eq(status_of(result, 1), "ok");
}
END_TEST

START_TEST(inputs_are_real_data_and_the_first_call_is_not_the_time)
{
    kernel_write("static int calls; if (!calls++) usleep(500000);"
                 "int negative = 0; for (int i = 0; i < N; i++) negative += x[i] < 0;"
                 "if (negative == 0 || negative == N) raise(SIGSEGV);",
                 REFERENCE "'knobs': {'X': [0]}");
    ck_assert_double_lt(number_at(kernel_run(0, "--no-cutoff"), "best.time_ns"), 500e6);
}
END_TEST

START_TEST(a_time_with_a_hot_cache_does_not_answer_for_a_cold_one)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': [0]}");
    kernel_run(0, "");
    kernel_write(VARY, REFERENCE "'cache': 'cold', 'knobs': {'X': [0]}");
    shell_expect(3, "tune best k.json");
    kernel_run(0, "");
    shell_expect(0, "tune best k.json --exact");
}
END_TEST

START_TEST(a_vast_space_with_few_valid_points_is_tuned_without_being_listed)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': 'range(10 ** 5)', 'A': 'range(10 ** 5)',"
                                 " 'B': 'range(10 ** 5)', 'C': 'range(10 ** 5)'},"
                                 " 'constraints': ['X + A + B + C == 1']");
    const cJSON *result = kernel_run(0, "");
    ck_assert_uint_eq(trial_count(result), 4);
    assert_contains(text_at(result, "stopped"), "every valid configuration");
}
END_TEST

START_TEST(failures_are_grouped_by_their_cause)
{
    kernel_write("\n#if X % 2\n#error odd\n#endif\nraise(SIGSEGV);" VARY,
                 REFERENCE "'knobs': {'X': 'range(7)'}");
    struct ran ran = shell_expect(1, "tune run k.json");
    assert_contains(ran.out, "4 crash");
    assert_contains(ran.out, "3 build_error");
    assert_contains(ran.out, "#error odd");
    assert_contains(ran.err, "all 7 candidates failed. The first was {\"X\":");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_earlier_candidates_output_hides_no_missing_write);
    tcase_add_test(tests, repeats_do_not_accumulate_in_an_inout_buffer);
    tcase_add_test(tests, inputs_are_real_data_and_the_first_call_is_not_the_time);
    tcase_add_test(tests, a_time_with_a_hot_cache_does_not_answer_for_a_cold_one);
    tcase_add_test(tests, a_vast_space_with_few_valid_points_is_tuned_without_being_listed);
    tcase_add_test(tests, failures_are_grouped_by_their_cause);
}
