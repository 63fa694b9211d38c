// Other tools' files mean here what they mean to their owners.
#include "tests/support/shell.h"

static void write_cache(const char *header, const char *entries)
{
    write_json("c.json", until_test_ends(xformat("{'device_name': 'D', 'kernel_name': 'k', "
                                                 "'problem_size': 1, %s, 'cache': {%s}}",
                                                 header, entries)));
}

static void write_two_metrics(const char *objective)
{
    write_cache(until_test_ends(xformat("'tune_params_keys': ['U'], 'objective': %s", objective)),
                "'4': {'U': 4, 'joules': 'RuntimeFailedConfig'},"
                "'1': {'U': 1, 'time': 4, 'joules': 1, 'GB/s': 5, 'compile_time': 9},"
                "'2': {'U': 2, 'time': 2, 'joules': 3, 'GB/s': 6},"
                "'3': {'U': 3, 'time': 3, 'joules': 2, 'GB/s': 7}");
}

static void write_command(const char *members)
{
    write_json("k.json", until_test_ends(xformat("{'language': 'command', 'run': ['echo', "
                                                 "'gain: {U} size: 7'], %s}",
                                                 members)));
}

static const cJSON *best(const char *options)
{
    return json_line(shell_expect(0, "tune best k --json %s", options).out, 0);
}

static const struct {
    const char *objective;
    const char *options;
    int winner;
    const char *remark;
} objectives[] = {
    {"'joules'", "", 1, "ranked by the lowest joules"},
    {"['GB/s', 'joules']", "", 3, "ranked by the highest GB/s"},
    {"'GB/s'", "--objective min:GB/s", 1, "lowest GB/s\n"},
    {"'joules'", "--objective time", 2, ""},
};

START_TEST(a_cache_is_ranked_by_its_objective_and_keeps_its_metrics)
{
    write_two_metrics(objectives[_i].objective);
    assert_contains(shell_expect(0, "tune import c.json %s", objectives[_i].options).err,
                    objectives[_i].remark);
    ck_assert_int_eq(number_at(best(""), "config.U"), objectives[_i].winner);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(best(""), "metrics")), 2);
    ck_assert_int_eq(number_at(best("--limit '1 < joules < 3'"), "config.U"), 3);
}
END_TEST

START_TEST(a_replay_follows_the_objective)
{
    write_two_metrics("'GB/s'");
    ck_assert_int_eq(
        number_at(json_line(shell_expect(0, "tune replay c.json --json").out, 0), "best.value"), 7);
}
END_TEST

START_TEST(an_objective_that_the_results_lack_is_named)
{
    write_two_metrics("'Joules'");
    assert_contains(shell_expect(2, "tune import c.json").err, "has no Joules to rank it by, only");
    write_cache("'tune_params_keys': ['U'], 'objective': 'watts'", "'1': {'U': 1, 'time': 4}");
    assert_contains(shell_expect(0, "tune import c.json").err, "so they are ranked by time");
}
END_TEST

START_TEST(values_may_stand_only_in_the_keys)
{
    write_cache("'tune_params_keys': ['S', 'B', 'N'], "
                "'tune_params': {'S': ['a', 'a,b'], 'B': [true, false]}",
                "'a,True,1': {'time': 2}, 'a,False,1': {'time': 2}, 'a,b,False,0.5': {'time': 1},"
                "'a,True,2': {'time': 0}");
    assert_contains(shell_expect(0, "tune import c.json").out, "imported 4,");
    assert_contains(shell_expect(0, "tune best k --json").out,
                    "{\"B\":false,\"N\":0.5,\"S\":\"a,b\"}");
    assert_contains(shell_expect(0, "tune export k --format t4").out, "no time was measured");
    write_cache("'tune_params_keys': ['U']", "'1,2': {'time': 2}");
    assert_contains(shell_expect(2, "tune import c.json").err, "lacks the knob \"U\"");
}
END_TEST

START_TEST(quoted_values_are_history_for_numeric_knobs)
{
    struct text file = {0};
    text_format(&file, "{'metadata': {'autotuner': '%s'}, 'results': [", _i ? "KTT" : "other");
    for (int i = 1; i <= 4; i++) {
        text_format(&file,
                    "%s{'configuration': {'U': '%d'}, 'invalidity': 'correct', "
                    "'measurements': [{'name': 'time', 'value': %d, 'unit': 'ms'}]}",
                    i > 1 ? "," : "", 10 * i, i);
    }
    text_add(&file, "]}");
    write_json("t4.json", until_test_ends(text_take(&file)));
    write_command("'knobs': {'U': [10, 20, 30, 41]}");
    assert_contains(shell_expect(0, "tune import t4.json --kernel k && tune best k --json").out,
                    _i ? "{\"U\":10}" : "{\"U\":\"10\"}");
    assert_contains(shell_expect(0, "tune run k.json --trials 1").err, "drawing on 4 trials");
}
END_TEST

START_TEST(a_run_says_which_history_it_can_use)
{
    static const char *const cases[][2] = {
        {"'knobs': {'U': [1, 2, 3, 4]}", "drawing on 4 trials"},
        {"'knobs': {'V': [1, 2]}", "share no knob"},
        {"'knobs': {'U': [1, 2]}, 'objective': 'gain'", "lack the metric"},
        {"'knobs': {'U': ['a', 'b']}", "4 imported results on D come to only 1"},
    };
    write_two_metrics("'joules'");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_command(cases[i][0]);
        assert_contains(
            shell_expect(0, "rm -f tune.db; tune import c.json && tune run k.json --trials 1").err,
            cases[i][1]);
    }
}
END_TEST

START_TEST(our_export_of_a_printed_objective_is_imported_whole)
{
    write_command("'knobs': {'U': [1, 3, 2]}, 'metrics': ['size'], "
                  "'objective': {'name': 'gain', 'goal': 'maximize'}");
    shell_expect(0, "tune run k.json --db own.db && tune export k --db own.db --format t4 > t4.json"
                    " && tune import t4.json && tune export k --format t4 | cmp - t4.json");
    ck_assert_int_eq(number_at(best(""), "value"), 3);
    ck_assert_int_eq(number_at(best(""), "metrics.size"), 7);
}
END_TEST

// The kernel is never built: the default's header shows its macros.
START_TEST(a_t1_kernel_gets_kernel_tuners_macros)
{
    write_file("k.cl", "#ifndef kernel_tuner\n#define block_size_x 8\n#endif\n"
                       "__kernel void k(__global float *y) { y[0] = grid_size_x; }\n");
    write_json("p.json",
               "{'ConfigurationSpace': {'TuningParameters': ["
               "{'Name': 'block_size_x', 'Values': '[1, 2, 3]', 'Default': 3},"
               "{'Name': 'block_size_x', 'Values': '[16, 32]'}]},"
               "'KernelSpecification': {'Language': 'OpenCL', 'KernelName': 'k', 'KernelFile': "
               "'k.cl', 'LocalSize': {'X': 'block_size_x', 'Y': 2}, 'ProblemSize': [1000],"
               "'GridDivX': ['block_size_x', '4'], 'Arguments': [{'Name': 'y', 'Type': 'float',"
               "'MemoryType': 'Vector', 'AccessType': 'WriteOnly', 'Size': 1}]}}");
    ck_assert_str_eq(shell_expect(0, "tune space p.json --count").out, "2\n");
    assert_contains(shell_expect(0, "tune emit p.json --or-default").out,
                    "#define block_size_x 16\n#define grid_size_x 16\n#define grid_size_y 1\n"
                    "#define grid_size_z 1\n#define block_size_y 2\n#define block_size_z 1\n");
    assert_lacks(shell("tune try p.json block_size_x=5").err, "overrides");
    shell_expect(0, "sed -i s/kernel_tuner/K_H/ k.cl");
    assert_contains(shell("tune try p.json block_size_x=5").err, "overrides");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_cache_is_ranked_by_its_objective_and_keeps_its_metrics, 0,
                        COUNT_OF(objectives));
    tcase_add_test(tests, a_replay_follows_the_objective);
    tcase_add_test(tests, an_objective_that_the_results_lack_is_named);
    tcase_add_test(tests, values_may_stand_only_in_the_keys);
    tcase_add_loop_test(tests, quoted_values_are_history_for_numeric_knobs, 0, 2);
    tcase_add_test(tests, a_run_says_which_history_it_can_use);
    tcase_add_test(tests, our_export_of_a_printed_objective_is_imported_whole);
    tcase_add_test(tests, a_t1_kernel_gets_kernel_tuners_macros);
}
