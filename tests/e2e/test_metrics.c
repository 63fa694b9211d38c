// Trials have several metrics, any of which can rank them or be held by a limit.
#include "results/lookup/library/tune.h"
#include "tests/support/shell.h"

// Each level takes 15 ms longer, prints a higher cost, and makes less: 6000, 3000, 2000 and 1500.
static void write_packer(const char *members)
{
    write_file("pack.sh", "sleep 0.0$((15 * $1 + 10))\necho size: $((6000 / $1)) cost: $1\n");
    write_json("k.json",
               until_test_ends(xformat("{'language': 'command', 'run': ['sh', 'pack.sh', '{L}'],"
                                       "'knobs': {'L': [1, 2, 3, 4]}, 'metrics': ['size'], %s}",
                                       members)));
}

// The larger STEPS is, the more code there is, the less error, and the less time.
static void write_kernel(const char *members)
{
    write_file("k.c", "const char table[1000 * STEPS] = {1};\n"
                      "void k(float *out, const float *in) {\n"
                      "    for (volatile int i = 0; i < 300000 / STEPS / STEPS; i++) {}\n"
                      "    *out = *in;\n}\n");
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', 'knobs': {'STEPS': [4, 2, 1]}, 'args': ["
                                       "{'name': 'out', 'type': 'float', 'size': 1, 'role': 'out'},"
                                       "{'name': 'in', 'type': 'float', 'size': 1}]%s}",
                                       members)));
}

static const cJSON *json_of(const char *command)
{
    return json_line(shell_expect(0, "%s", command).out, 0);
}

START_TEST(a_trial_past_a_limit_stays_ok_and_cannot_win)
{
    write_packer("'limits': ['size <= 5000']");
    const cJSON *run = json_of("tune run k.json --json");
    ck_assert_int_eq(number_at(run, "best.config.L"), 2);
    ck_assert_int_eq(number_at(run, "best.metrics.size"), 3000);
    ck_assert(cJSON_IsFalse(json_at(run, "trials.0.within_limits")));
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(run, "trials")) {
        ck_assert_str_eq(text_at(trial, "status"), "ok");
        ck_assert_int_eq(number_at(trial, "metrics.size"), 6000 / number_at(trial, "config.L"));
    }
    ck_assert_int_eq(number_at(json_of("tune best k --json"), "config.L"), 2);
    ck_assert_int_eq(number_at(json_of("tune show k --json"), "best.config.L"), 2);
    assert_contains(shell_expect(0, "tune try k.json L=1").out, "it breaks size <= 5000");
}
END_TEST

// By the printed cost, since load can change the order of commands that are timed only briefly.
START_TEST(a_lookup_takes_another_limit_from_a_store_or_a_snapshot)
{
    write_packer("'objective': 'cost', 'limits': ['size <= 5000', 'time < 60']");
    shell_expect(0, "tune run k.json && tune snapshot --top 1 --output s.db");
    const char *const lookups[] = {"k.json", "k", "k --db s.db"};
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        for (int level = 1; level <= 4; level++) {
            struct ran ran =
                shell_expect(0, "tune best %s --json --limit 'size<=%d'", lookups[i], 6000 / level);
            ck_assert_int_eq(number_at(json_line(ran.out, 0), "config.L"), level);
            ck_assert_str_eq(ran.err, "");
        }
    }
    assert_contains(shell_expect(0, "tune best k --limit 'time_ms < 9000'").out, "L=2");
    assert_contains(shell_expect(3, "tune best k --limit 'size < 1500'").err,
                    "breaks size < 1500, with cost 4, size 1500");
    assert_contains(shell_expect(2, "tune best k --limit 'sise < 1'").err, "no metric 'sise'");
    assert_contains(shell_expect(2, "tune best k --limit size").err, "expected a comparison");
}
END_TEST

START_TEST(a_lookup_under_another_limit_ranks_by_time_too)
{
    write_kernel(", 'limits': ['code_size < 3000']");
    shell_expect(0, "tune run k.json && tune snapshot --top 1 --output s.db");
    for (int steps = 1; steps <= 4; steps *= 2) {
        for (int is_snapshot = 0; is_snapshot <= 1; is_snapshot++) {
            struct ran ran = shell_expect(0, "tune best k --db %s --json --limit 'code_size<%d'",
                                          is_snapshot ? "s.db" : "tune.db", 1000 * (steps + 1));
            ck_assert_int_eq(number_at(json_line(ran.out, 0), "config.STEPS"), steps);
        }
    }
}
END_TEST

START_TEST(with_no_trial_within_the_limits_there_is_no_winner_until_they_are_loosened)
{
    write_packer("'shape': {'N': 1000}, 'limits': 'size <= N'");
    assert_contains(shell_expect(1, "tune run k.json").err, "breaks size <= N with size 1500");
    shell_expect(3, "tune best k.json");
    write_packer("'shape': {'N': 1000}, 'limits': 'N < size <= 2 * N'");
    struct ran ran = shell_expect(0, "tune run k.json");
    assert_contains(ran.out, "L=3");
    assert_contains(ran.out, "(4 from before)");
}
END_TEST

START_TEST(a_metric_can_be_the_objective_with_time_held_by_a_limit)
{
    write_packer("'objective': 'size', 'limits': ['time_ms <= 5000', 'size > 1500']");
    ck_assert_int_eq(number_at(json_of("tune run k.json --json"), "best.value"), 2000);

    write_kernel(", 'objective': 'code_size'");
    const cJSON *best = json_at(json_of("tune run k.json --json"), "best");
    ck_assert_int_eq(number_at(best, "config.STEPS"), 1);
    ck_assert_double_eq_tol(number_at(best, "value"), 1100, 100);
    ck_assert(cJSON_IsTrue(json_at(best, "audited")));
}
END_TEST

START_TEST(a_limit_that_is_added_has_the_trials_that_were_cut_off_measured)
{
    write_kernel("");
    assert_contains(shell_expect(0, "tune run k.json").out, "2 slow");
    assert_contains(shell_expect(3, "tune best k --limit 'code_size < 3000'").err, "cut off");
    write_kernel(", 'limits': ['code_size < 3000']");
    const cJSON *best = json_at(json_of("tune run k.json --json"), "best");
    ck_assert_int_eq(number_at(best, "config.STEPS"), 2);
    ck_assert(cJSON_IsTrue(json_at(best, "audited")));
}
END_TEST

START_TEST(the_best_under_another_limit_is_audited_or_says_that_it_is_not)
{
    write_kernel(", 'limits': ['code_size < 9000']");
    shell_expect(0, "tune run k.json");
    struct ran ran = shell_expect(0, "tune best k.json --limit 'code_size < 2000' --json");
    ck_assert(cJSON_IsFalse(json_at(json_line(ran.out, 0), "audited")));
    assert_contains(ran.err, "not audited");
    ran = shell_expect(0, "tune best k.json --limit 'code_size < 2000' --cflags");
    assert_contains(ran.out, "-DSTEPS=1");
    assert_lacks(ran.err, "not audited");

    struct tune_store *store = tune_open("tune.db");
    const struct tune_answer *refused =
        tune_lookup_within(store, "k", NULL, NULL, TUNE_EXACT, "code_size < 2000", 0);
    const struct tune_answer *accepted =
        tune_lookup_within(store, "k", NULL, NULL, TUNE_EXACT, "code_size < 2000", 1);
    const struct tune_answer *winner =
        tune_lookup_within(store, "k", NULL, NULL, TUNE_EXACT, "code_size < 5000", 0);
    ck_assert_int_eq(refused->status, TUNE_NO_ANSWER);
    assert_contains(refused->message, "has not been audited");
    ck_assert(tune_integer(accepted, "STEPS", 0) == 1 && !accepted->audited);
    ck_assert_double_eq_tol(tune_metric(accepted, "code_size", 0), 1100, 100);
    ck_assert(tune_integer(winner, "STEPS", 0) == 4 && winner->audited);
    tune_answer_free(refused);
    tune_answer_free(accepted);
    tune_answer_free(winner);
    tune_close(store);
}
END_TEST

START_TEST(the_pareto_front_leaves_out_what_is_beaten_on_both_metrics)
{
    write_file("p.sh", "echo cost: $1 gain: $(($1 == 3 ? 1 : 10 * $1))\n");
    write_json("k.json",
               "{'language': 'command', 'run': ['sh', 'p.sh', '{L}'], 'objective': 'cost',"
               "'knobs': {'L': [1, 2, 3, 4]}, 'metrics': 'gain', 'limits': 'gain >= 15'}");
    shell_expect(0, "tune run k.json");
    const cJSON *pareto = json_at(json_of("tune show --json"), "pareto.0");
    ck_assert_str_eq(text_at(pareto, "x"), "gain");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(pareto, "front")), 3);
    ck_assert(cJSON_IsFalse(json_at(pareto, "front.0.within_limits")));
    ck_assert_int_eq(number_at(pareto, "front.2.metrics.gain"), 40);

    const char *shown = shell_expect(0, "tune show").out;
    assert_contains(shown, "Pareto front of cost against gain");
    assert_contains(shown, "★ 20    2     L=2");
    pareto = json_at(json_of("tune show --json --pareto min:gain,cost"), "pareto.0");
    ck_assert_str_eq(text_at(pareto, "front.1.words"), "L=3");
    assert_contains(shell_expect(2, "tune show --pareto loss").err, "which are time, cost, gain");
}
END_TEST

START_TEST(a_checks_numbers_are_held_by_limits)
{
    write_file("c.c", "#include <stdio.h>\n"
                      "int check(float *out, const float *in) {\n"
                      "    printf(\"heat: %d\\n\", STEPS);\n"
                      "    return *out != *in;\n}\n");
    write_kernel(", 'check': 'c.c', 'limits': 'haet < 3'");
    assert_contains(shell_expect(1, "tune run k.json").err, "a limit is on 'haet'");
    write_kernel(", 'check': 'c.c', 'limits': 'heat < 3'");
    ck_assert_int_eq(number_at(json_of("tune run k.json --json"), "best.metrics.heat"), 2);
    shell_expect(0, "tune snapshot --output s.db");
    ck_assert_int_eq(number_at(json_of("tune best k --db s.db --json"), "config.STEPS"), 2);
}
END_TEST

START_TEST(a_winner_that_an_edit_takes_past_a_limit_is_not_kept)
{
    write_kernel(", 'limits': ['code_size < 5000']");
    shell_expect(0, "tune run k.json && sed -i 's/1000/2000/' k.c");
    assert_contains(shell_expect(1, "tune check k.json").out, "it breaks code_size < 5000");
    assert_contains(shell_expect(0, "tune emit k.json").out, "#define STEPS 2");
}
END_TEST

START_TEST(mistakes_are_named_before_anything_runs)
{
    static const char *const cases[][2] = {
        {"'limits': ['bytes < 5']", "no metric 'bytes', only time, size"},
        {"'limits': ['size']", "limits[0]: expected a comparison"},
        {"'limits': ['size <= ']", "limits[0]"},
        {"'limits': ['1 < 2']", "names no metric"},
        {"'limits': [5]", "limits"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_packer(cases[i][0]);
        assert_contains(shell_expect(2, "tune run k.json").err, cases[i][1]);
    }
    write_kernel(", 'objective': 'ratio'");
    assert_contains(shell_expect(2, "tune run k.json").err, "A \"check\" can report others");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_trial_past_a_limit_stays_ok_and_cannot_win);
    tcase_add_test(tests, a_lookup_takes_another_limit_from_a_store_or_a_snapshot);
    tcase_add_test(tests, a_lookup_under_another_limit_ranks_by_time_too);
    tcase_add_test(tests,
                   with_no_trial_within_the_limits_there_is_no_winner_until_they_are_loosened);
    tcase_add_test(tests, a_metric_can_be_the_objective_with_time_held_by_a_limit);
    tcase_add_test(tests, a_limit_that_is_added_has_the_trials_that_were_cut_off_measured);
    tcase_add_test(tests, the_best_under_another_limit_is_audited_or_says_that_it_is_not);
    tcase_add_test(tests, the_pareto_front_leaves_out_what_is_beaten_on_both_metrics);
    tcase_add_test(tests, a_checks_numbers_are_held_by_limits);
    tcase_add_test(tests, a_winner_that_an_edit_takes_past_a_limit_is_not_kept);
    tcase_add_test(tests, mistakes_are_named_before_anything_runs);
}
