// Numbers and checksums that a command prints.
#include <math.h>

#include "tests/worker/command/commands.h"
#include "worker/command/printed.h"

static const struct {
    const char *output;
    const char *errors;
    const char *pattern;
    double value; // NAN if none is to be found.
} printings[] = {
    {"score: 12\n", "", NULL, 12},
    {"score=1\r\nscore = -2.5e3 ms\r\nscore done\r\n", "score 9", NULL, -2500},
    {"{\"score\":0,\"x\":3}", "", NULL, 0},
    {"subscore: 1 score_2: 4 score2 5", "score 0x10", NULL, 16},
    {"score: 4 score information", "", NULL, 4},
    {"starting\n  -7 \r\n\n", "", NULL, -7},
    {"took 3 s\rtook 4.5 s\n6\n", "", "^took ([0-9.]+) s$", 4.5},
    {"6\n", "", "took ([0-9]+)", NAN},
    {"took x\n", "", "took (.*)", NAN},
    {"score: 1\nscore: nan\n", "", NULL, NAN},
    {"score: 1e999\n", "", NULL, NAN},
    {"score: 1,234\n", "", NULL, NAN},
    {"3 files\n", "5", NULL, NAN},
    {"score:\n", "", NULL, NAN},
    {"", "", NULL, NAN},
};

START_TEST(a_number_is_read_only_where_it_is_clear)
{
    struct process_result end = {0};
    text_add(&end.output, printings[_i].output);
    text_add(&end.errors, printings[_i].errors);
    const struct bundle_reading reading = {"score", (char *)printings[_i].pattern};
    struct error why;
    double value = NAN;
    bool found = printed_number(&end, &reading, true, &value, &why);
    ck_assert(found ? value == printings[_i].value : isnan(printings[_i].value));
    process_result_clear(&end);
}
END_TEST

START_TEST(zero_and_negative_numbers_rank_either_way)
{
    static const char *const goals[] = {"minimize", "Maximise"};
    command_write(
        until_test_ends(xformat("'run': ['echo', 'gain: {X}'], 'knobs': {'X': [-1, -300, 0, -20]},"
                                "'objective': {'name': 'gain', 'goal': '%s'}",
                                goals[_i])));
    const cJSON *result = command_tune(0, "");
    ck_assert_double_eq(number_at(result, "best.value"), _i ? 0 : -300);
    ck_assert_double_eq(number_at(command_trial(result, -20), "value"), -20);
    ck_assert_str_eq(text_at(result, "goal"), _i ? "maximize" : "minimize");
}
END_TEST

START_TEST(a_run_that_takes_longer_is_not_cut_off_or_run_again_as_a_calibration_run)
{
    script_write("run.sh", "echo $1 >> $2; test $1 != 1 || sleep 0.3; echo $1");
    command_write(until_test_ends(
        xformat("'run': ['./run.sh', '{X}', '%s'], 'objective': 'n', 'knobs': {'X': [9, 5, 1]}",
                absolute_path("log"))));
    ck_assert_double_eq(number_at(command_tune(0, ""), "best.value"), 1);
    ck_assert_str_eq(shell_expect(0, "sort log | tr -d '\\n'").out, "11159");
}
END_TEST

START_TEST(a_lucky_first_run_does_not_win)
{
    script_write("run.sh",
                 "if test $1 = 1; then echo 100; elif mkdir $2; then echo 99; else echo 120; fi");
    command_write(until_test_ends(
        xformat("'run': ['./run.sh', '{X}', '%s'], 'objective': 'n', 'knobs': {'X': [1, 2]}",
                absolute_path("spent"))));
    ck_assert_double_eq(number_at(command_tune(0, ""), "best.config.X"), 1);
}
END_TEST

START_TEST(every_command_shows_the_number_by_its_name)
{
    static const char *const showings[][2] = {
        {"run c.json", "highest   gain 12345678"},
        {"run c.json --json", "\"value\":12345678"},
        {"try c.json X=-4", "ok, gain -4"},
        {"best c", "gain 12345678"},
        {"best c.json --json", "\"value\":12345678,\"objective\":\"gain\""},
        {"list", "gain 12345678"},
        {"list --json", "\"objective\":\"gain\",\"value\":12345678"},
        {"export --format t4", "{\"name\":\"gain\",\"value\":12345678,\"unit\":\"\"}"},
    };
    command_write("'run': ['echo', '{X}'], 'knobs': {'X': [-4, 12345678]},"
                  "'objective': {'name': 'gain', 'goal': 'maximize'}");
    for (size_t i = 0; i < COUNT_OF(showings); i++) {
        struct ran ran = shell_expect(0, "tune %s", showings[i][0]);
        assert_contains(ran.out, showings[i][1]);
        assert_lacks(ran.out, "time_ns");
        assert_lacks(ran.err, " ns");
    }
    assert_contains(shell_expect(0, "tune export --format csv").out, ",gain,12345678,12345678\r\n");
}
END_TEST

START_TEST(a_number_is_found_at_either_end_of_much_output)
{
    script_write("run.sh", "test $1 = 2 || echo n: $1; head -c 30000000 /dev/zero; "
                           "test $1 = 1 || echo n: $1");
    command_write("'run': ['./run.sh', '{X}'], 'objective': 'n', 'knobs': {'X': [1, 2]}");
    const cJSON *result = command_tune(0, "");
    ck_assert(number_at(command_trial(result, 1), "value") == 1);
    ck_assert(number_at(command_trial(result, 2), "value") == 2);
}
END_TEST

START_TEST(a_number_from_a_failed_run_does_not_count)
{
    script_write("run.sh", "test $1 = 2 || echo n: $1; test $1 != 1");
    command_write("'run': ['./run.sh', '{X}'], 'objective': 'n', 'knobs': {'X': [1, 2, 3]}");
    const cJSON *result = command_tune(0, "");
    ck_assert_str_eq(text_at(command_trial(result, 1), "status"), "crash");
    assert_contains(text_at(command_trial(result, 2), "message"), "it printed no \"n: VALUE\"");
    ck_assert_double_eq(number_at(result, "best.value"), 3);
}
END_TEST

#define SUMMED "'run': ['./run.sh', '{X}'], 'objective': 'n', 'knobs': {'X': [5, 4, 3, 2]}, "

START_TEST(a_wrong_checksum_never_wins)
{
    script_write("run.sh",
                 "echo n=$1; test $1 = 2 && echo crc=0xBAD || echo 'crc: 0xAB, crc ends'");
    command_write(_i ? SUMMED "'checksum': 'crc'"
                     : SUMMED "'checksum': {'name': 'crc', 'expected': '0xab'}");
    command_tune(0, "--trials 1"); // The rest are judged by a worker that has yet to learn it.
    const cJSON *result = command_tune(0, "");
    ck_assert_double_eq(number_at(result, "best.value"), 3);
    assert_contains(text_at(command_trial(result, 2), "message"), "crc: got 0xBAD, expected 0x");
}
END_TEST

START_TEST(a_default_that_the_others_outvote_leaves_no_winner)
{
    script_write("run.sh", "echo n=$1 crc=$(($1 == 5))");
    command_write(SUMMED "'checksum': 'crc'");
    assert_contains(shell_expect(1, "tune run c.json").err, "agree with each other");
    shell_expect(3, "tune best c.json");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_number_is_read_only_where_it_is_clear, 0, COUNT_OF(printings));
    tcase_add_loop_test(tests, zero_and_negative_numbers_rank_either_way, 0, 2);
    tcase_add_test(tests, a_run_that_takes_longer_is_not_cut_off_or_run_again_as_a_calibration_run);
    tcase_add_test(tests, a_lucky_first_run_does_not_win);
    tcase_add_test(tests, every_command_shows_the_number_by_its_name);
    tcase_add_test(tests, a_number_is_found_at_either_end_of_much_output);
    tcase_add_test(tests, a_number_from_a_failed_run_does_not_count);
    tcase_add_loop_test(tests, a_wrong_checksum_never_wins, 0, 2);
    tcase_add_test(tests, a_default_that_the_others_outvote_leaves_no_winner);
}
