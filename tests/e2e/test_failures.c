// `tune run` on kernels, references and specs that do not work.
#include "base/file.h"
#include "tests/e2e/kernel.h"

START_TEST(each_failure_is_recorded_as_what_it_is_and_never_wins)
{
    kernel_write("\n#if X == 1\n#error broken\n#endif\n"
                 "if (X == 0) usleep(1000);"
                 "if (X == 2) raise(SIGSEGV);"
                 "if (X == 3) for (;;) pause();"
                 "if (X == 4) y[5] += 1;"
                 "if (X == 5) ((volatile float *)y)[N] = 1;"
                 "if (X == 6) *(volatile float *)x = 1;",
                 REFERENCE "'timeout': 2, 'knobs': {'X': 'range(7)'}");
    const cJSON *result = kernel_run(0, "--no-cutoff");
    static const char *const statuses[] = {"ok", "build_error", "crash", "timeout", "wrong"};
    for (int x = 0; x < 7; x++) {
        const cJSON *trial = trial_with(result, x);
        assert_contains(x < 5 ? statuses[x] : "wrong or crash", text_at(trial, "status"));
        ck_assert(cJSON_HasObjectItem(trial, "time_ns") == (x == 0));
    }
    ck_assert_double_eq(number_at(result, "best.config.X"), 0);
    assert_contains(shell_expect(0, "tune run k.json").out, "first at X=1: error: #error broken");
}
END_TEST

START_TEST(it_stops_early_with_the_first_error_when_everything_fails)
{
    kernel_write("undeclared_thing += X;", REFERENCE "'knobs': {'X': 'range(1000)'}");
    struct ran ran = shell_expect(1, "tune run k.json --json --trials 500");
    assert_contains(ran.err, "undeclared_thing");
    const cJSON *result = json_line(ran.out, 0);
    ck_assert_uint_le(trial_count(result), 16);
    ck_assert(cJSON_IsNull(json_at(result, "best")));
}
END_TEST

START_TEST(a_task_with_no_success_retries_its_failures)
{
    const char *flag = absolute_path("mended");
    kernel_write(until_test_ends(xformat("if (access(\"%s\", F_OK)) raise(SIGSEGV);" VARY, flag)),
                 REFERENCE "'knobs': {'X': [0, 1]}");
    kernel_run(1, "--trials 2");
    write_file("mended", "");
    const cJSON *result = kernel_run(0, "--trials 2 --no-cutoff");
    ck_assert_uint_eq(trial_count(result), 2);
    ck_assert_str_eq(text_at(trial_with(result, 0), "status"), "ok");
}
END_TEST

// X=1 and X=2 are the same code, which is quick, and right only in the first process to run it.
static void write_flaky_kernel(int default_ms)
{
    kernel_write(until_test_ends(xformat("static int calls, is_late;"
                                         "int mkdir(const char *, unsigned);"
                                         "if (X == 0) usleep(1000 * %d);"
                                         "if (X == 3) usleep(15000);"
                                         "if ((X == 1 || X == 2) && !calls++)"
                                         "    is_late = mkdir(\"%s\", 0700);"
                                         "if (is_late) y[0] = 7;",
                                         default_ms, absolute_path("ran"))),
                 REFERENCE "'knobs': {'X': 'range(4)'}");
}

START_TEST(code_that_fails_in_the_final_does_not_win_under_another_name)
{
    write_flaky_kernel(60);
    const cJSON *result = kernel_run(0, "--strategy exhaustive --no-cutoff");
    ck_assert_str_eq(text_at(trial_with(result, 1), "status"), "wrong");
    ck_assert_str_eq(text_at(trial_with(result, 2), "status"), "wrong");
}
END_TEST

START_TEST(those_that_lost_to_a_winner_that_fails_in_the_final_run_again)
{
    write_flaky_kernel(1000);
    const cJSON *result = kernel_run(0, "--strategy exhaustive --total-trials 4");
    ck_assert_double_eq(number_at(result, "best.config.X"), 3);
}
END_TEST

START_TEST(a_raised_timeout_retries_the_trials_that_hit_it)
{
    const char *statement = "if (X == 0) sleep(100);";
    kernel_write(statement, REFERENCE "'timeout': 2, 'knobs': {'X': [0, 1]}");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, ""), 0), "status"), "timeout");
    kernel_write(statement, REFERENCE "'timeout': 200, 'knobs': {'X': [0, 1]}");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, ""), 0), "status"), "slow");
}
END_TEST

START_TEST(a_reference_that_all_contradict_is_pointed_at)
{
    kernel_write("y[0] += 1;" VARY, REFERENCE "'knobs': {'X': 'range(4)'}");
    assert_contains(shell_expect(1, "tune run k.json").err,
                    "agree with each other and not with the reference");
}
END_TEST

START_TEST(with_no_reference_the_first_that_runs_serves_and_the_run_says_so)
{
    kernel_write("if (X == 0) raise(SIGSEGV); if (X == 3) y[1] = 7;" VARY,
                 "'knobs': {'X': 'range(5)'}");
    struct ran ran = shell_expect(0, "tune run k.json --json --strategy exhaustive --trials 3");
    assert_contains(ran.err, "no reference, so outputs are checked against those of X=1");
    const cJSON *resumed = kernel_run(0, "");
    ck_assert_str_eq(text_at(trial_with(resumed, 0), "status"), "crash");
    ck_assert_str_eq(text_at(trial_with(resumed, 3), "status"), "wrong");
    assert_contains("ok or slow", text_at(trial_with(resumed, 4), "status"));
}
END_TEST

START_TEST(a_default_that_the_others_outvote_leaves_no_winner)
{
    const char *statement = _i ? "if (X == 0) y[1] = 7;" : "if (X == 0) y[1] = 7;" VARY;
    kernel_write(statement, "'knobs': {'X': 'range(4)'}");
    assert_contains(shell_expect(1, "tune run k.json").err, "agree with each other");
    shell_expect(3, "tune best k.json");

    kernel_write(statement, "'knobs': {'X': 'range(4)'}, 'default': {'X': 1}");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, ""), 0), "status"), "wrong");
}
END_TEST

START_TEST(a_default_is_outvoted_across_runs_too)
{
    kernel_write("if (X == 0) y[1] = 7;" VARY, "'knobs': {'X': 'range(4)'}");
    kernel_run(0, "--trials 2");
    assert_contains(shell_expect(1, "tune run k.json --trials 3").err, "agree with each other");
}
END_TEST

START_TEST(a_default_that_is_named_later_overrules_the_one_that_served)
{
    const char *statement = "if (X == 0) y[1] = 7;";
    kernel_write(statement, "'knobs': {'X': [0, 1]}");
    kernel_run(0, _i ? "--trials 1" : "");
    kernel_write(statement, "'knobs': {'X': [0, 1]}, 'default': {'X': 1}");
    const cJSON *result = kernel_run(0, "");
    ck_assert_double_eq(number_at(result, "best.config.X"), 1);
    ck_assert_str_eq(text_at(trial_with(result, 0), "status"), "wrong");
}
END_TEST

START_TEST(slow_candidates_that_match_the_default_count_as_its_supporters)
{
    kernel_write("if (X > 6) y[1] = 7; else usleep(X ? 8000 : 2000);" VARY,
                 "'knobs': {'X': 'range(9)'}");
    const cJSON *result = kernel_run(0, "");
    ck_assert_str_eq(text_at(trial_with(result, 8), "status"), "wrong");
    ck_assert_double_le(number_at(result, "best.config.X"), 6);
}
END_TEST

START_TEST(a_broken_reference_stops_the_run_and_blames_no_candidate)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': [0, 1]}");
    write_file("reference.c", "void k(float *y, const float *x) { nonsense }\n");
    struct ran ran = shell_expect(2, "tune run k.json --json");
    assert_contains(ran.err, "nonsense");
    ck_assert_uint_eq(trial_count(json_line(ran.out, 0)), 0);

    write_file("reference.c", "void k(float *y, const float *x) { y[0] = x[0]; }\n");
    assert_contains(shell_expect(1, "tune run k.json").err, "partial");
}
END_TEST

START_TEST(a_missing_compiler_is_named_and_is_no_trial)
{
    kernel_write(VARY, REFERENCE "'compiler': 'no-such-cc', 'knobs': {'X': [0, 1]}");
    struct ran ran = shell("tune run k.json --json");
    ck_assert_int_ne(ran.status, 0);
    assert_contains(ran.err, "no-such-cc");
    assert_lacks(ran.out, "build_error");
}
END_TEST

START_TEST(bad_input_is_explained_before_anything_is_made)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': [1, 2]}, 'constraints': ['X > 5']");
    assert_contains(shell_expect(2, "tune run k.json").err, "X > 5");
    kernel_write(VARY, "'refrence': 'reference.c', 'knobs': {'X': [1, 2]}");
    assert_contains(shell_expect(2, "tune run k.json").err, "did you mean 'reference'?");
    kernel_write(VARY, REFERENCE "'knobs': {'X': [1, 2]}");
    assert_contains(shell_expect(2, "tune run k.json --strategy aneal").err, "anneal");
    assert_contains(shell_expect(2, "tune run k.json --shape Q=1").err, "Q");
    assert_contains(shell_expect(2, "tune run k.json --trials 0").err, "--trials");
    ck_assert(!file_exists("tune.db"));
}
END_TEST

START_TEST(a_file_that_is_no_store_is_left_alone)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': [1], 'UNUSED': [1, 2]}");
    write_file("notes.txt",
               "These are my notes, and they are long enough to be taken for a header.");
    struct ran ran = shell_expect(2, "tune run k.json --db notes.txt");
    assert_contains(ran.err, "notes.txt");
    assert_contains(ran.err, "UNUSED");
    assert_contains(read_file("notes.txt"), "These are my notes");
}
END_TEST

START_TEST(try_shows_the_command_and_the_verdict_and_stores_nothing)
{
    kernel_write("\n#if X == 2\n#error broken\n#endif\nif (X == 1) y[3] = 9;",
                 _i ? REFERENCE "'knobs': {'X': 'range(4)'}" : "'knobs': {'X': 'range(4)'}");
    struct ran ran = shell_expect(0, "tune try k.json X=3");
    assert_contains(ran.out, "-DX=3");
    assert_contains(ran.out, "X=3: ok, ");
    assert_contains(shell_expect(1, "tune try k.json X=1").out, "index 3");
    assert_contains(shell_expect(1, "tune try k.json X=2").out, "#error broken");
    assert_contains(shell_expect(2, "tune try k.json X=9").err, "9");
    ck_assert(!file_exists("tune.db"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_failure_is_recorded_as_what_it_is_and_never_wins);
    tcase_add_test(tests, it_stops_early_with_the_first_error_when_everything_fails);
    tcase_add_test(tests, a_task_with_no_success_retries_its_failures);
    tcase_add_test(tests, code_that_fails_in_the_final_does_not_win_under_another_name);
    tcase_add_test(tests, those_that_lost_to_a_winner_that_fails_in_the_final_run_again);
    tcase_add_test(tests, a_raised_timeout_retries_the_trials_that_hit_it);
    tcase_add_test(tests, a_reference_that_all_contradict_is_pointed_at);
    tcase_add_test(tests, with_no_reference_the_first_that_runs_serves_and_the_run_says_so);
    tcase_add_loop_test(tests, a_default_that_the_others_outvote_leaves_no_winner, 0, 2);
    tcase_add_test(tests, a_default_is_outvoted_across_runs_too);
    tcase_add_loop_test(tests, a_default_that_is_named_later_overrules_the_one_that_served, 0, 2);
    tcase_add_test(tests, slow_candidates_that_match_the_default_count_as_its_supporters);
    tcase_add_test(tests, a_broken_reference_stops_the_run_and_blames_no_candidate);
    tcase_add_test(tests, a_missing_compiler_is_named_and_is_no_trial);
    tcase_add_test(tests, bad_input_is_explained_before_anything_is_made);
    tcase_add_test(tests, a_file_that_is_no_store_is_left_alone);
    tcase_add_loop_test(tests, try_shows_the_command_and_the_verdict_and_stores_nothing, 0, 2);
}
