#include "tests/results/lookup/fixture.h"

static const char *const operands[] = {"k.json", "k"};

static void tune_usual_kernel(void)
{
    write_kernel("[1, 2, 4, 8, 16]", "");
    pretend_run((struct run){0}, "1=900 16=100 8=200 4=slow 2=wrong");
}

static const char *refusal(const char *arguments)
{
    struct ran ran = shell_expect(3, "tune best %s", arguments);
    ck_assert_str_eq(ran.out, "");
    return ran.err;
}

START_TEST(answers_with_the_best_ok_trial)
{
    tune_usual_kernel();
    const cJSON *answer = best(operands[_i]);
    ck_assert_str_eq(text_at(answer, "match"), "exact");
    ck_assert(number_at(answer, "config.T") == 16 && number_at(answer, "time_ns") == 100);
    ck_assert(cJSON_IsTrue(json_at(answer, "verified")));
    ck_assert(*text_at(answer, "device") && *text_at(answer, "compiler"));
    ck_assert_str_eq(shell_expect(0, "tune best %s --cflags", operands[_i]).out,
                     "-DT=16 -DS_0=4 -DS_1=16 -DN=64\n");
    assert_contains(shell_expect(0, "tune best %s", operands[_i]).out, "100 ns  T=16 S=4,16");
    ck_assert_uint_eq(count_lines(shell("tune best %s --top 9 --json", operands[_i]).out), 3);
}
END_TEST

START_TEST(says_what_was_asked_what_exists_and_what_to_run)
{
    tune_usual_kernel();
    const char *message = refusal("k.json --shape N=32 --exact --db tune.db");
    assert_contains(message, "no result for k at N=32");
    assert_contains(message, "\n  N=64");
    assert_contains(message, "tune run k.json --shape N=32 --db tune.db");
    assert_contains(refusal("other"), "never tuned\nThe store has:\n  k\n");
    assert_contains(shell_expect(2, "tune best k --shape n=64").err, "no shape variable 'n'");
    assert_contains(shell_expect(2, "tune best gone.json").err, "gone.json");
}
END_TEST

START_TEST(borrows_only_what_is_valid_on_the_asked_shape)
{
    tune_usual_kernel();
    pretend_run((struct run){.shape = "N=1024"}, "4=5");
    const cJSON *answer = best(until_test_ends(xformat("%s --shape N=72", operands[_i])));
    ck_assert_str_eq(text_at(answer, "match"), "nearest");
    ck_assert(number_at(answer, "from_shape.N") == 64 && number_at(answer, "time_ns") == 200);
    ck_assert(number_at(answer, "config.T") == 8);
    ck_assert(number_at(answer, "config.S.0") == 9 && number_at(answer, "config.S.1") == 8);
    ck_assert(cJSON_IsFalse(json_at(answer, "verified")));
    ck_assert(number_at(best("k --shape N=400"), "from_shape.N") == 1024);
    ck_assert(number_at(best("k --shape N=1023"), "from_shape.N") == 64);
}
END_TEST

START_TEST(feeds_a_build_from_another_shape_only_when_asked)
{
    tune_usual_kernel();
    assert_contains(refusal("k.json --shape N=32 --cflags"), "--nearest");
    struct ran ran = shell_expect(0, "tune best k.json --shape N=32 --cflags --nearest");
    ck_assert_str_eq(ran.out, "-DT=16 -DS_0=2 -DS_1=16 -DN=32\n");
    assert_contains(ran.err, "borrowed from the nearest");
    assert_contains(shell_expect(0, "tune best k --shape N=32 --cflags --nearest").err,
                    "not verified");
}
END_TEST

START_TEST(never_borrows_what_failed_on_the_asked_shape)
{
    tune_usual_kernel();
    pretend_run((struct run){.shape = "N=32"}, "16=wrong");
    ck_assert(number_at(best("k --shape N=32"), "config.T") == 8);
    assert_contains(refusal("k --shape N=32 --exact"), "no trial of it succeeded");
}
END_TEST

START_TEST(keeps_results_in_a_changed_space_while_they_are_valid)
{
    tune_usual_kernel();
    write_kernel("[1, 2, 4, 8, 16, 32]", "");
    ck_assert(number_at(best("k.json"), "config.T") == 16);
    write_kernel("[1, 2, 4, 8]", "");
    ck_assert(number_at(best("k.json"), "config.T") == 8);
    ck_assert(number_at(best("k.json --shape N=128"), "time_ns") == 200);
    pretend_run((struct run){0}, "");
    ck_assert(number_at(best("k"), "config.T") == 8);
    write_kernel("[32]", "");
    assert_contains(refusal("k.json"), "valid in the current space");
}
END_TEST

static const char *const changes[] = {
    "echo '// more' >> k.c",
    "echo '#define X 2' > k.h",
    "sed -i 's/-O2/-O1/' k.json",
};

START_TEST(lets_no_result_outlive_a_change)
{
    write_kernel("[1, 2]", "'flags': ['-O2'],");
    shell_expect(0, "echo '#define X 1' > k.h && echo '#include \"k.h\"' >> k.c");
    pretend_run((struct run){0}, "1=10");
    shell_expect(0, "mkdir old && cp k.* old && %s", changes[_i]);
    assert_contains(refusal("k.json"), "changed since it was tuned");
    ck_assert(number_at(best("k"), "config.T") == 1);
    pretend_run((struct run){0}, "2=20");
    ck_assert(number_at(best("k"), "config.T") == 2);
    ck_assert(number_at(best("old/k.json"), "config.T") == 1);
}
END_TEST

START_TEST(uses_an_old_compilers_result_and_says_so)
{
    write_kernel("[1, 2, 4]", "");
    pretend_run((struct run){.compiler = "cc 0.1"}, "1=10 2=20");
    assert_contains(shell_expect(0, "tune best k.json --cflags").err, "old compiler, cc 0.1");
    ck_assert_str_eq(text_at(best("k.json"), "compiler"), "cc 0.1");
    assert_contains(refusal("k.json --exact"), "compiler changed");
    pretend_run((struct run){0}, "1=crash");
    ck_assert(number_at(best("k"), "config.T") == 2);
    pretend_run((struct run){0}, "4=40");
    pretend_run((struct run){.compiler = "cc 0.1"}, "");
    ck_assert(number_at(best("k.json --exact"), "config.T") == 4);
}
END_TEST

START_TEST(never_borrows_across_devices)
{
    write_kernel("[1, 2, 4]", "");
    pretend_run((struct run){.device = "Board A"}, "1=10");
    assert_contains(refusal("k.json"), "\n  Board A");
    assert_contains(refusal("k --nearest"), "this machine's CPU");
    pretend_run((struct run){.device = "Board A2"}, "2=20");
    pretend_run((struct run){0}, "4=40");
    ck_assert(number_at(best("k"), "config.T") == 4);
    ck_assert(number_at(best("k --device 'Board A'"), "config.T") == 1);
    ck_assert(number_at(best("k.json --device 'd a2'"), "config.T") == 2);
    assert_contains(shell_expect(2, "tune best k --device board").err, "\n  Board A2");
    assert_contains(refusal("k --device other"), "with a worker on that device");
}
END_TEST

START_TEST(means_the_only_device_of_another_back_end)
{
    write_kernel("[1, 2]", "");
    pretend_run((struct run){.device = "GPU 1", .backend = "opencl"}, "1=10");
    ck_assert_str_eq(text_at(best("k"), "device"), "GPU 1");
    pretend_run((struct run){.device = "GPU 2", .backend = "opencl"}, "2=5");
    assert_contains(shell_expect(2, "tune best k").err, "\n  GPU 1\n  GPU 2");
}
END_TEST

START_TEST(has_no_winner_for_a_doubted_task)
{
    tune_usual_kernel();
    pretend_run((struct run){.shape = "N=32", .doubted = true}, "1=10 2=wrong");
    assert_contains(refusal("k.json --shape N=32"), "agreed with each other");
    ck_assert(number_at(best("k --shape N=16"), "from_shape.N") == 64);
}
END_TEST

START_TEST(leaves_a_generation_behind_once_a_fresh_one_has_finished)
{
    tune_usual_kernel();
    pretend_run((struct run){.fresh = true}, "");
    ck_assert(number_at(best("k"), "time_ns") == 100);
    pretend_run((struct run){0}, "8=300");
    ck_assert(number_at(best("k"), "time_ns") == 300);
}
END_TEST

START_TEST(answers_for_each_of_several_shapes)
{
    write_kernel("[1, 2]", "'shapes': [{'N': 8}, {'N': 16}, {'N': 32}],");
    pretend_run((struct run){.shape = "N=8"}, "1=10");
    ck_assert(number_at(best("k"), "shape.N") == 8);
    pretend_run((struct run){.shape = "N=32"}, "2=10");
    ck_assert_uint_eq(count_lines(shell_expect(3, "tune best k.json --exact --json").out), 2);
    assert_contains(shell_expect(2, "tune best k").err, "\n  N=32\n  N=8");
    assert_contains(shell_expect(2, "tune best k.json --cflags").err, "--shape");
}
END_TEST

START_TEST(marks_imported_results_and_ranks_all_their_versions)
{
    pretend_import("cuda", "H=7,W=7", "a", "{'tile':[-1,4]}", 30);
    pretend_import("cuda", "H=7,W=7", "a", "{'tile':[-1,4]}", 20);
    pretend_import("cuda", "H=7,W=7", "b", "{'unroll':true}", 25);
    pretend_import("cuda", "H=14,W=7", "a", "{'tile':[-1,8]}", -1);
    const char *lines = shell_expect(0, "tune best old --shape H=7 --json --top 5").out;
    ck_assert_uint_eq(count_lines(lines), 2);
    const cJSON *first = json_line(lines, 0);
    ck_assert(number_at(first, "time_ns") == 20 && cJSON_IsFalse(json_at(first, "verified")));
    ck_assert_str_eq(text_at(first, "imported"), "autotvm");
    ck_assert(number_at(json_line(lines, 1), "time_ns") == 25);
    ck_assert_str_eq(shell("tune best old --shape H=14 --cflags").out, "-Dtile_0=-1 -Dtile_1=8\n");
    ck_assert(number_at(best("old --shape H=16,W=7"), "from_shape.H") == 14);
    assert_contains(shell_expect(2, "tune best old --shape W=7").err, "several shapes");
    assert_contains(refusal("old --shape C=3"), "other variables");
    pretend_import("llvm", "", "a", "{'tile':1}", 1);
    assert_contains(shell_expect(2, "tune best old").err, "several devices");
    ck_assert(number_at(best("old --device llvm"), "config.tile") == 1);
}
END_TEST

START_TEST(prints_the_flags_that_knobs_choose)
{
    write_kernel("[1, 2]", "'flags': ['-g', '-O{T}'],");
    pretend_run((struct run){0}, "2=10");
    ck_assert(text_starts_with(shell_expect(0, "tune best k.json --cflags").out, "-O2 -DT=2"));
    assert_contains(shell_expect(2, "tune best k --cflags").err, "give its spec");
}
END_TEST

START_TEST(takes_a_program_named_after_its_kernel_for_a_name)
{
    tune_usual_kernel();
    shell_expect(0, "cp /bin/true k");
    ck_assert(number_at(best("k"), "config.T") == 16);
}
END_TEST

START_TEST(a_mistyped_store_has_no_answer_and_gets_its_near_match)
{
    tune_usual_kernel();
    assert_contains(shell_expect(3, "tune best k --db tnue.db").err, "did you mean 'tune.db'?");
    assert_lacks(shell_expect(3, "tune best k --db no/tune.db").err, "did you mean");
    shell_expect(2, "tune best k --db k.c");
}
END_TEST

START_TEST(creates_no_file)
{
    write_kernel("[1]", "");
    const char *message = shell_expect(3, "tune best k.json").err;
    assert_contains(message, "'tune.db' is missing");
    assert_contains(message, "tune run k.json");
    shell_expect(2, "ls tune.db*");
    pretend_run((struct run){.db = "my störe.db"}, "1=1");
    shell_expect(0, "before=$(ls; cksum my*); TUNE_DB='my störe.db' tune best k &&"
                    " test \"$before\" = \"$(ls; cksum my*)\"");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, answers_with_the_best_ok_trial, 0, COUNT_OF(operands));
    tcase_add_test(tests, says_what_was_asked_what_exists_and_what_to_run);
    tcase_add_loop_test(tests, borrows_only_what_is_valid_on_the_asked_shape, 0,
                        COUNT_OF(operands));
    tcase_add_test(tests, feeds_a_build_from_another_shape_only_when_asked);
    tcase_add_test(tests, never_borrows_what_failed_on_the_asked_shape);
    tcase_add_test(tests, keeps_results_in_a_changed_space_while_they_are_valid);
    tcase_add_loop_test(tests, lets_no_result_outlive_a_change, 0, COUNT_OF(changes));
    tcase_add_test(tests, uses_an_old_compilers_result_and_says_so);
    tcase_add_test(tests, never_borrows_across_devices);
    tcase_add_test(tests, means_the_only_device_of_another_back_end);
    tcase_add_test(tests, has_no_winner_for_a_doubted_task);
    tcase_add_test(tests, leaves_a_generation_behind_once_a_fresh_one_has_finished);
    tcase_add_test(tests, answers_for_each_of_several_shapes);
    tcase_add_test(tests, marks_imported_results_and_ranks_all_their_versions);
    tcase_add_test(tests, prints_the_flags_that_knobs_choose);
    tcase_add_test(tests, takes_a_program_named_after_its_kernel_for_a_name);
    tcase_add_test(tests, a_mistyped_store_has_no_answer_and_gets_its_near_match);
    tcase_add_test(tests, creates_no_file);
}
