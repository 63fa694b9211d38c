// `tune run` on kernels that work.
#include <sched.h>

#include "tests/e2e/kernel.h"
#include "tests/support/background.h"

// X=0 is by far the quickest, and X=3 the default.
#define SLEEP "if (X) usleep(30000 + X);"
#define FOUR "'knobs': {'X': [3, 2, 1, 0]}"

START_TEST(measures_the_default_first_and_names_the_winner)
{
    kernel_write(SLEEP, REFERENCE "'default': {'X': 2}, " FOUR);
    const cJSON *result = kernel_run(0, "");
    ck_assert_str_eq(text_at(result, "kernel"), "k");
    ck_assert_double_eq(number_at(result, "shape.N"), 64);
    ck_assert_double_eq(number_at(result, "trials.0.config.X"), 2);
    ck_assert_uint_eq(trial_count(result), 4);
    ck_assert_double_eq(number_at(result, "best.config.X"), 0);
    assert_contains(text_at(result, "stopped"), "every valid configuration");

    const cJSON *best = json_line(shell_expect(0, "tune best k.json --json").out, 0);
    ck_assert_double_eq(number_at(best, "time_ns"), number_at(result, "best.time_ns"));
}
END_TEST

START_TEST(ends_with_a_summary_in_plain_text_when_piped)
{
    kernel_write(SLEEP, REFERENCE "'flops': 'N', " FOUR);
    struct ran ran = shell_expect(0, "tune run k.json --db my.db");
    assert_contains(ran.out, "winner    X=0");
    assert_contains(ran.out, "x over the default");
    assert_contains(ran.out, "GFLOP/s");
    assert_contains(ran.out, "±");
    assert_contains(ran.err, "tune best k.json --db my.db");
    assert_lacks(ran.err, "\x1b");
    assert_lacks(ran.out, "\x1b");
}
END_TEST

START_TEST(the_budget_counts_stored_trials_and_a_finished_run_costs_nothing)
{
    kernel_write(VARY, REFERENCE COUNTING_COMPILER "'knobs': {'X': 'range(100)'}");
    const cJSON *first = kernel_run(0, "--trials 3");
    ck_assert_uint_eq(trial_count(first), 3);
    const cJSON *second = kernel_run(0, "--trials 5");
    ck_assert_uint_eq(trial_count(second), 5);
    ck_assert_double_eq(number_at(second, "trials.2.config.X"),
                        number_at(first, "trials.2.config.X"));

    size_t compiles = compile_count();
    ck_assert_uint_ge(compiles, 5);
    ck_assert(cJSON_Compare(kernel_run(0, "--trials 5"), second, true));
    ck_assert_uint_eq(compile_count(), compiles);
}
END_TEST

START_TEST(fresh_measures_anew_and_draws_on_the_old_trials)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': 'range(100)'}");
    kernel_run(0, "--trials 4");
    struct ran ran = shell_expect(0, "tune run k.json --json --fresh --trials 2");
    ck_assert_uint_eq(trial_count(json_line(ran.out, 0)), 2);
    assert_contains(ran.err, "4 trials of history (earlier runs)");
    assert_contains(shell_expect(0, "tune run k.json --shape N=128 --trials 1").err,
                    "other shapes");
    assert_lacks(shell_expect(0, "tune run k.json --shape N=32 --trials 1 --no-history").err,
                 "history");
}
END_TEST

START_TEST(a_wider_space_keeps_its_results_and_a_narrower_hides_them)
{
    kernel_write(SLEEP, REFERENCE "'knobs': {'X': [0, 1]}");
    double before = number_at(trial_with(kernel_run(0, ""), 1), "time_ns");
    kernel_write(SLEEP, REFERENCE "'knobs': {'X': [0, 1, 2]}");
    const cJSON *wider = kernel_run(0, "");
    ck_assert_uint_eq(trial_count(wider), 3);
    ck_assert_str_eq(text_at(trial_with(wider, 1), "status"), "slow");
    ck_assert_double_eq(number_at(trial_with(wider, 1), "time_ns"), before);

    // The slow trials lost to a winner that is now invalid, so they are measured again.
    kernel_write(SLEEP, REFERENCE "'knobs': {'X': [0, 1, 2]}, 'constraints': ['X > 0']");
    const cJSON *narrower = kernel_run(0, "--trials 2");
    ck_assert_uint_eq(trial_count(narrower), 2);
    ck_assert_double_ge(number_at(narrower, "best.time_ns"), 30e6);
}
END_TEST

START_TEST(a_far_slower_candidate_is_cut_off_unless_told_otherwise)
{
    kernel_write("if (X) usleep(100000);", REFERENCE "'knobs': {'X': [0, 1]}");
    ck_assert_str_eq(text_at(trial_with(kernel_run(0, ""), 1), "status"), "slow");
    const cJSON *in_full = trial_with(kernel_run(0, "--no-cutoff"), 1);
    ck_assert_str_eq(text_at(in_full, "status"), "ok");
    ck_assert_double_ge(number_at(in_full, "time_ns"), 100e6);
}
END_TEST

START_TEST(with_no_budget_it_stops_by_itself_and_says_why)
{
    kernel_write("if (X > 1) usleep(1000);", REFERENCE "'knobs': {'X': 'range(100000)'}");
    const cJSON *result = kernel_run(0, "");
    ck_assert_uint_lt(trial_count(result), 1000);
    assert_contains(text_at(result, "stopped"), "trials");
}
END_TEST

START_TEST(a_time_budget_ends_the_run)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': 'range(100000)'}");
    assert_contains(text_at(kernel_run(0, "--time 0.5"), "stopped"), "0.5 s");
}
END_TEST

START_TEST(shapes_and_specs_share_one_budget)
{
    kernel_write(VARY, REFERENCE "'knobs': {'X': 'range(100)'}");
    shell_expect(0, "sed 's/{/{\"name\": \"other\", /' k.json >other.json");
    struct ran ran = shell_expect(
        0, "tune run k.json other.json --shape N=8 --shape N=16 --total-trials 10 --json");
    ck_assert_uint_eq(count_lines(ran.out), 4);
    size_t total = 0;
    for (size_t i = 0; i < 4; i++) {
        total += trial_count(json_line(ran.out, i));
    }
    ck_assert_uint_eq(total, 10);
    ck_assert_str_eq(text_at(json_line(ran.out, 3), "kernel"), "other");
}
END_TEST

START_TEST(finds_files_outside_the_specs_folder_whatever_the_names)
{
    kernel_write("\n#include \"../shared parts/extra.h\"\n", REFERENCE "'knobs': {'X': [0, 1]}");
    write_file("shared parts/extra.h", VARY "\n");
    shell_expect(0, "mkdir 'mes données' && mv k.* reference.c 'mes données'");
    shell_expect(0, "tune run 'mes données/k.json' --db 'é b.db'");
    shell_expect(0, "tune best 'mes données/k.json' --db 'é b.db'");
    write_file("shared parts/extra.h", VARY " // Changed.\n");
    shell_expect(3, "tune best 'mes données/k.json' --db 'é b.db'");
}
END_TEST

START_TEST(a_configuration_that_the_generator_refuses_costs_no_trial)
{
    kernel_write("", REFERENCE "'generate': ['sh', 'make.sh'], 'knobs': {'X': 'range(9)'}");
    write_file("make.sh", "grep -q '\"X\": *[1357]' && exit 77\necho 'int generated;'\n");
    const cJSON *result = kernel_run(0, "--trials 4 --strategy exhaustive");
    ck_assert_uint_eq(trial_count(result), 4);
    ck_assert_str_eq(text_at(trial_with(result, 6), "status"), "ok");
}
END_TEST

START_TEST(a_second_run_of_a_task_waits_and_repeats_nothing)
{
    kernel_write(VARY, REFERENCE COUNTING_COMPILER "'knobs': {'X': 'range(100)'}");
    struct process first = background_start("first", "tune run k.json --trials 8");
    ck_assert_uint_eq(trial_count(kernel_run(0, "--trials 8 --seed 5")), 8);
    ck_assert_int_eq(background_wait(&first), 0);
    ck_assert_uint_lt(compile_count(), 16);
}
END_TEST

START_TEST(a_kernel_goes_from_init_to_best)
{
    write_file("scale.c", "#ifndef UNROLL\n#define UNROLL 2\n#endif\n"
                          "void scale(int n, float *y, const float *x)\n"
                          "{\n"
                          "    for (int i = 0; i < n; i += UNROLL)\n"
                          "        for (int j = i; j < i + UNROLL && j < n; j++) y[j] = 3 * x[j];\n"
                          "}\n");
    shell_expect(0, "tune init scale.c && tune run scale.json --trials 3");
    assert_contains(shell_expect(0, "tune best scale.json --cflags").out, "-DUNROLL=");
}
END_TEST

START_TEST(the_live_display_is_cut_to_fit_and_heeds_no_color)
{
    kernel_write("usleep(100000 + X);", REFERENCE "'knobs': {'X': [0, 1]}");
    struct ran ran = shell_expect(0, "TERM=xterm NO_COLOR=1 script -qec 'stty cols 20; tune run "
                                     "k.json' /dev/null </dev/null");
    assert_contains(ran.out, " tria…");
    assert_lacks(ran.out, "\x1b[0m");
}
END_TEST

START_TEST(shapes_share_a_build_only_if_they_give_it_the_same_macros)
{
    static const struct {
        const char *parameter;
        const char *arg;
        int builds;
    } cases[] = {{", int n", ", {'name': 'n', 'type': 'int', 'value': 'n'}", 1}, {"", "", 3}};
    write_file("k.c", until_test_ends(xformat("void k(int *y%s) { for (int i = 0; i < n; i++) "
                                              "y[i] = n; }",
                                              cases[_i].parameter)));
    write_file("logging-cc", "#!/bin/sh\necho \"$*\" >> \"$LOG\"; exec cc \"$@\"\n");
    write_json(
        "k.json",
        until_test_ends(xformat(
            "{'source': 'k.c', 'compiler': 'logging-cc', 'shapes': [{'n': 1}, {'n': 2}, {'n': 3}],"
            " 'args': [{'name': 'y', 'type': 'int', 'size': 'n', 'role': 'out'}%s]}",
            cases[_i].arg)));
    // On one core, no two builds begin before either is done.
    shell_expect(0,
                 "chmod +x logging-cc && LOG=$PWD/log PATH=$PWD:$PATH "
                 "taskset -c %d tune run k.json",
                 sched_getcpu());
    ck_assert_int_eq(count_lines(shell_expect(0, "grep ' k.c' log").out), cases[_i].builds);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shapes_share_a_build_only_if_they_give_it_the_same_macros, 0, 2);
    tcase_add_test(tests, the_live_display_is_cut_to_fit_and_heeds_no_color);
    tcase_add_test(tests, measures_the_default_first_and_names_the_winner);
    tcase_add_test(tests, ends_with_a_summary_in_plain_text_when_piped);
    tcase_add_test(tests, the_budget_counts_stored_trials_and_a_finished_run_costs_nothing);
    tcase_add_test(tests, fresh_measures_anew_and_draws_on_the_old_trials);
    tcase_add_test(tests, a_wider_space_keeps_its_results_and_a_narrower_hides_them);
    tcase_add_test(tests, a_far_slower_candidate_is_cut_off_unless_told_otherwise);
    tcase_add_test(tests, with_no_budget_it_stops_by_itself_and_says_why);
    tcase_add_test(tests, a_time_budget_ends_the_run);
    tcase_add_test(tests, shapes_and_specs_share_one_budget);
    tcase_add_test(tests, finds_files_outside_the_specs_folder_whatever_the_names);
    tcase_add_test(tests, a_configuration_that_the_generator_refuses_costs_no_trial);
    tcase_add_test(tests, a_second_run_of_a_task_waits_and_repeats_nothing);
    tcase_add_test(tests, a_kernel_goes_from_init_to_best);
}
