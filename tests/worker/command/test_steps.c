// How a command's steps get their knobs, files and folders.
#include <signal.h>

#include "base/file.h"
#include "tests/support/background.h"
#include "tests/worker/command/commands.h"

#define SCORED "'objective': 'score', "

static double score_of(const char *options)
{
    return number_at(command_tune(0, options), "best.value");
}

START_TEST(the_quickest_command_wins_and_a_far_slower_one_is_cut_off)
{
    command_write("'run': ['sleep', '{X}'], 'knobs': {'X': [0, 100]}, 'timeout': 200");
    const cJSON *result = command_tune(0, "");
    ck_assert(number_at(result, "best.config.X") == 0 && number_at(result, "best.time_ns") > 0);
    ck_assert_str_eq(text_at(command_trial(result, 100), "status"), "slow");
}
END_TEST

START_TEST(an_argument_stays_one_argument_and_meets_no_shell)
{
    script_write("show", "printf '[%s]' \"$@\"; exit 1");
    command_write("'run': ['./show', '{A}', 'n={N}/{S}/{S_1}', '{E}', '{Z}', '${A} {print}'],"
                  "'shape': {'N': 6}, 'knobs': {'A': ['a b; `c` $d {N}'], 'E': [''], 'Z': [null],"
                  " 'S': {'split': 'N', 'parts': 2}}");
    assert_contains(shell_expect(1, "tune try c.json S=2,3").out,
                    "[a b; `c` $d {N}][n=6/2,3/3][][${A} {print}]");
}
END_TEST

START_TEST(knobs_reach_the_environment_and_templates)
{
    write_file("in/é f.in", "{\"y\": {Y}}\r\n");
    script_write("sum", "echo score: $((FROM_X + ONE + $(tr -dc 0-9 < etc/f.json)))");
    command_write(SCORED "'run': ['./sum'], 'env': {'FROM_X': '{X}00', 'ONE': 1},"
                         "'templates': {'etc/f.json': 'in/é f.in'},"
                         "'knobs': {'X': [3, 2], 'Y': [50, 40]}");
    ck_assert_double_eq(score_of(""), 241);
    ck_assert(!file_exists("etc/f.json"));
}
END_TEST

START_TEST(every_run_starts_in_a_fresh_folder_that_is_then_removed)
{
    write_file("input", "7");
    script_write("eat", "set -e; mkdir mine; echo score $(cat $1); rm $1");
    command_write(SCORED "'run': ['./eat', 'input', '{X}'], 'knobs': {'X': [1, 2, 3]}");
    shell_expect(0, "mkdir t && TMPDIR=t tune run c.json | grep '3 of 3: 3 ok' && rmdir t");
    ck_assert(file_exists("input"));
}
END_TEST

START_TEST(a_build_finds_its_sources_and_ignores_a_stale_program)
{
    write_file("p/main.c", "#include <stdio.h>\n#include \"k.h\"\n"
                           "int main(void) { return printf(\"score=%d\\n\", K(X)) < 0; }");
    write_file("inc/k.h", "#define K(x) ((x - 2) * (x - 2) - 5)");
    script_write("p/prog", "echo score=-99");
    write_json("p/c.json",
               "{'language': 'command', " SCORED "'run': 'prog', 'knobs': {'X': [1, 2, 3]},"
               "'build': 'cc -I../inc -DX={X} main.c -o prog'}");
    assert_contains(shell_expect(0, "tune run p/c.json").out, "score -5");
    shell_expect(0, "rm p/prog && tune best p/c.json | grep X=2");
}
END_TEST

START_TEST(make_gets_the_files_that_its_rules_name_and_rebuilds_stale_ones)
{
    write_file("Makefile", "OBJECTS = main.o\nprog: $(OBJECTS)\n\t$(CC) $^ -o $@\n");
    write_file("main.c", "#include <stdio.h>\nint main(void) { return printf(\"%d\", X) < 0; }");
    shell_expect(0, "make CFLAGS=-DX=0");
    const char *keys = SCORED "'build': ['make', 'CFLAGS=-DX={X}'], 'run': ['./prog'],"
                              "'knobs': {'X': [5, 4]}";
    command_write(
        until_test_ends(xformat("%s%s", keys, _i ? ", 'depends': ['main.o', 'prog']" : "")));
    ck_assert_double_eq(score_of(""), 4);
}
END_TEST

START_TEST(only_the_listed_outputs_travel_and_equal_ones_are_measured_once)
{
    script_write("make.sh", "echo $1 > junk; test $1 = 3 || echo 1 > result");
    script_write("run.sh", until_test_ends(xformat("test ! -e junk && tee -a '%s' < result",
                                                   absolute_path("log"))));
    command_write(SCORED "'build': ['./make.sh', '{X}'], 'outputs': 'result', 'run': ['./run.sh'],"
                         "'knobs': {'X': [1, 2, 3]}");
    const cJSON *result = command_tune(0, "");
    ck_assert_str_eq(text_at(command_trial(result, 2), "status"), "ok");
    ck_assert_uint_eq(count_lines(read_file("log")), 3); // One trial, and two runs in the final.
    assert_contains(text_at(command_trial(result, 3), "message"), "made no 'result'");
}
END_TEST

START_TEST(a_knob_may_choose_the_program_or_a_file)
{
    script_write("my [dir]/a.sh", "echo $(($(cat $1) + 10))");
    script_write("my [dir]/b.sh", "echo $(($(cat $1) + 20))");
    write_file("my [dir]/in_1.json", "4");
    write_file("my [dir]/in_2.json", "3");
    command_write(
        SCORED "'run': ['{P}', 'in_{X}.json'], 'knobs': {'P': ['./b.sh', './a.sh'], 'X': [1, 2]}");
    assert_contains(shell_expect(0, "mv c.json 'my [dir]/in_.json' && tune run my*/in_.json").out,
                    "score 13");
    shell_expect(0, "echo >> 'my [dir]/in_.json' && tune best my*/in_.json");
}
END_TEST

START_TEST(a_file_that_the_build_only_moves_travels_too)
{
    write_file("1.txt", "6");
    write_file("2.txt", "5");
    write_file("chosen", "0");
    command_write(SCORED
                  "'build': 'mv {X}.txt chosen', 'run': 'cat chosen', 'knobs': {'X': [1, 2]}");
    ck_assert_double_eq(score_of(""), 5);
}
END_TEST

START_TEST(a_check_sees_the_output_and_the_files_of_its_own_run)
{
    write_file("result", "1\n");
    script_write("work", "test $3 = 1 || echo 1 > $2; echo score $3");
    script_write("judge", "grep -v 'score 2' && grep 1 result");
    command_write(SCORED "'run': ['./work', '-o', 'result', '{X}'], 'check': ['./judge'],"
                         "'knobs': {'X': [3, 2, 1]}");
    const cJSON *result = command_tune(0, "");
    ck_assert_double_eq(number_at(result, "best.value"), 3);
    ck_assert_str_eq(text_at(command_trial(result, 1), "status"), "wrong");
    ck_assert_str_eq(text_at(command_trial(result, 2), "status"), "wrong");
}
END_TEST

START_TEST(a_script_needs_neither_its_mode_nor_a_clean_first_line)
{
    command_write("'run': ['./run.sh', '{X}'], 'knobs': {'X': [1]}");
    write_file("run.sh", "#!/usr/bin/env sh\r\n");
    command_tune(0, "");
}
END_TEST

START_TEST(a_missing_file_points_to_depends)
{
    write_file("data/n", "8");
    script_write("run.sh", "cat data/n");
    command_write(SCORED "'run': ['./run.sh'], 'knobs': {'X': [1]}");
    struct ran ran = shell_expect(1, "LC_ALL=C tune run c.json");
    assert_contains(ran.err, "list any others in \"depends\"");
    assert_contains(ran.err, "knobs.X: no argument, variable or template has {X}");
    command_write(SCORED "'run': ['./run.sh'], 'depends': 'data', 'knobs': {'X': [1]}");
    ck_assert_double_eq(score_of(""), 8);
}
END_TEST

START_TEST(a_program_that_is_not_installed_is_no_trial)
{
    command_write(_i ? "'run': ['no-such-tool', '{X}'], 'knobs': {'X': [1]}"
                     : "'build': ['no-such-tool', '{X}'], 'run': 'true', 'knobs': {'X': [1]}");
    assert_contains(shell_expect(1, "tune run c.json").err, "no-such-tool");
    assert_lacks(shell("tune export --format csv").out, "no-such-tool");
}
END_TEST

START_TEST(the_program_is_in_the_version_and_its_log_is_not)
{
    const char *runs[] = {"'bin/p'", "'p'", "'sh', 'bin/p'",
                          until_test_ends(xformat("'sh', '%s'", absolute_path("bin/p")))};
    script_write("bin/p", "echo ran >> $1; echo 1");
    write_file("log", "");
    setenv("PATH", until_test_ends(xformat("%s:%s", absolute_path("bin"), getenv("PATH"))), true);
    command_write(until_test_ends(xformat(SCORED "'run': [%s, '%s', '{X}'], 'knobs': {'X': [1]}",
                                          runs[_i], absolute_path("log"))));
    ck_assert_double_eq(score_of(""), 1);
    shell_expect(0, "tune best c.json --exact");
    script_write("bin/p", "echo 2");
    shell_expect(3, "tune best c.json");
    ck_assert_double_eq(score_of(""), 2);
}
END_TEST

START_TEST(nothing_that_a_program_started_outlives_it)
{
    script_write("spawn", "setsid sleep 300 & echo $! > $1; echo 1");
    command_write(until_test_ends(
        xformat(SCORED "'run': ['./spawn', '%s'], 'knobs': {'X': [1]}", absolute_path("pid"))));
    command_tune(0, "");
    ck_assert_int_ne(kill((pid_t)strtol(read_file("pid"), NULL, 10), 0), 0);
}
END_TEST

START_TEST(an_interrupted_run_leaves_no_program_and_no_folder)
{
    script_write("hang", "echo $$ > $1.part; mv $1.part $1; exec sleep 300");
    command_write(until_test_ends(xformat(
        "'run': ['./hang', '%s'], 'knobs': {'X': [1]}, 'timeout': 300", absolute_path("pid"))));
    shell_expect(0, "mkdir t");
    struct process run = background_start("log", "env TMPDIR=t tune run c.json");
    wait_until(file_exists("pid"));
    kill(run.pid, SIGINT);
    background_wait(&run);
    wait_until(shell("grep -q sleep /proc/$(cat pid)/cmdline").status != 0);
    wait_until(shell("rmdir t").status == 0);
}
END_TEST

static const char *const bad_specs[][2] = {
    {"'build': 'make'", "run: this is required"},
    {"'run': []", "run: expected a program"},
    {"'run': 'sh -c \\'x\\''", "no shell reads this"},
    {"'run': ['./absent']", "run[0]: read './absent'"},
    {"'run': 'true', 'args': []", "args: this is for a kernel"},
    {"'run': 'true', 'env': {'A=B': 'c'}", "name of a variable"},
    {"'run': 'true', 'templates': {'../x': 'c.json'}", "inside the trial's folder"},
    {"'run': 'true', 'templates': {'x': 'absent'}", "templates: read"},
    {"'run': 'true', 'outputs': ['/x']", "outputs[0]"},
    {"'run': 'true', 'objective': {'goal': 'maximze'}", "did you mean 'maximize'"},
    {"'run': 'true', 'objective': {'pattern': '[0-9]+'}", "(brackets)"},
    {"'run': 'true', 'objective': {'pattern': '(x'}", "objective.pattern"},
    {"'run': 'true', 'objective': {'pattern': '(\\\\d+)'}", "write [0-9]"},
    {"'run': 'true', 'board': 'a\\nb'", "board"},
};

START_TEST(a_bad_spec_is_refused_with_its_cause)
{
    command_write(until_test_ends(xformat("'knobs': {'X': [1]}, %s", bad_specs[_i][0])));
    assert_contains(shell_expect(2, "tune run c.json").err, bad_specs[_i][1]);
}
END_TEST

START_TEST(no_library_is_built_from_a_command)
{
    command_write("'run': 'echo {X}', 'knobs': {'X': [1]}");
    assert_contains(shell_expect(2, "tune build c.json --output libc.a").err, "only C, C++");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_library_is_built_from_a_command);
    tcase_add_test(tests, the_quickest_command_wins_and_a_far_slower_one_is_cut_off);
    tcase_add_test(tests, an_argument_stays_one_argument_and_meets_no_shell);
    tcase_add_test(tests, knobs_reach_the_environment_and_templates);
    tcase_add_test(tests, every_run_starts_in_a_fresh_folder_that_is_then_removed);
    tcase_add_test(tests, a_build_finds_its_sources_and_ignores_a_stale_program);
    tcase_add_loop_test(tests, make_gets_the_files_that_its_rules_name_and_rebuilds_stale_ones, 0,
                        2);
    tcase_add_test(tests, only_the_listed_outputs_travel_and_equal_ones_are_measured_once);
    tcase_add_test(tests, a_knob_may_choose_the_program_or_a_file);
    tcase_add_test(tests, a_file_that_the_build_only_moves_travels_too);
    tcase_add_test(tests, a_check_sees_the_output_and_the_files_of_its_own_run);
    tcase_add_test(tests, a_script_needs_neither_its_mode_nor_a_clean_first_line);
    tcase_add_test(tests, a_missing_file_points_to_depends);
    tcase_add_loop_test(tests, a_program_that_is_not_installed_is_no_trial, 0, 2);
    tcase_add_loop_test(tests, the_program_is_in_the_version_and_its_log_is_not, 0, 4);
    tcase_add_test(tests, nothing_that_a_program_started_outlives_it);
    tcase_add_test(tests, an_interrupted_run_leaves_no_program_and_no_folder);
    tcase_add_loop_test(tests, a_bad_spec_is_refused_with_its_cause, 0, COUNT_OF(bad_specs));
}
