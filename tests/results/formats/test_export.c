#include "results/formats/recording.h"
#include "schema/store/store.h"
#include "tests/results/formats/samples.h"
#include "tests/support/shell.h"

static void import(const char *contents)
{
    write_json("input", contents);
    shell_expect(0, "tune import input");
}

static const cJSON *export_t4(const char *options)
{
    shell_expect(0, "tune export %s --format t4 > out.json", options);
    return json_line(shell_expect(0, "tr -d '\\n' < out.json").out, 0);
}

// Adds a task of our own, with a trial of each status.
static void add_run(const char *version, const char *shape, bool fresh, double time_ns)
{
    struct error err;
    struct store *store = store_open("tune.db", STORE_WRITE, &err);
    struct task_record task = {
        .kernel = "sgemm", .version = version, .shape = shape, .device = "CPU", .compiler = "cc"};
    char *reference_candidate;
    assert_ok(store && store_task_open(store, &task, fresh, &reference_candidate, &err), err);
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        const struct trial_record trial = {
            .task = task.id,
            .config = until_test_ends(xformat("{\"ROWS\":[%d,%d]}", 32 >> status, 1 << status)),
            .outcome = {.status = status,
                        .time_ns = time_ns,
                        .message = status == OUTCOME_CRASH ? "=1+1, \"so\"\nit says" : NULL},
        };
        assert_ok(store_trial_put(store, &trial, &err), err);
    }
    store_close(store);
}

START_TEST(a_run_becomes_a_recording_with_every_status)
{
    add_run("01", "{\"M\":32}", false, 8230000);
    ck_assert_str_eq(text_at(export_t4(""), "results.1.invalidity"), "timeout");
    struct error err;
    struct recording *recording = recording_load("out.json", &err);
    assert_ok(recording, err);
    ck_assert_str_eq(recording->kernel, "sgemm");
    ck_assert_str_eq(recording->shape, "{\"M\":32}");
    ck_assert_uint_eq(recording->row_count, OUTCOME_STATUS_COUNT);
    for (enum outcome_status status = 0; status < OUTCOME_STATUS_COUNT; status++) {
        ck_assert_int_eq(recording->rows[status].status, status);
        ck_assert(recording->rows[status].cost == (outcome_has_time(status) ? 8230000 : 0));
    }
    recording_free(recording);
}
END_TEST

START_TEST(history_is_left_out_unless_the_whole_store_is_written)
{
    add_run("01", "{}", false, 1e6);
    add_run("02", "{}", false, 2e6);
    add_run("02", "{}", true, 3e6);
    ck_assert(number_at(export_t4(""), "results.0.measurements.0.value") == 3);
    ck_assert(number_at(export_t4("--task 1"), "results.0.measurements.0.value") == 1);
    ck_assert_str_eq(shell("tune export sgemm --format csv | grep -c ,ok,").out, "1\n");
    ck_assert_str_eq(shell("tune export --format csv | grep -c ,ok,").out, "3\n");
}
END_TEST

START_TEST(t4_asks_which_of_several_tasks)
{
    add_run("01", "{\"M\":32,\"N\":1}", false, 1e6);
    add_run("01", "{\"M\":64,\"N\":1}", false, 2e6);
    struct ran ran = shell_expect(2, "tune export sgemm --format t4");
    assert_contains(ran.err, "--task 2  sgemm on CPU");
    ck_assert_str_eq(ran.out, "");
    ck_assert(number_at(export_t4("sgemm --shape M=64 --device cpu"), "metadata.shape.M") == 64);
}
END_TEST

START_TEST(a_log_comes_back_byte_for_byte)
{
    add_run("01", "{}", false, 1e6);
    assert_contains(shell_expect(2, "tune export --format autotvm").err, "imported from AutoTVM");
    import(LOG OLD_LOG_LINE LOG_LINE("float32", "[2, 4]", "[[0.5], 0, 1, 16]"));
    struct ran ran = shell_expect(0, "tune export --format autotvm");
    ck_assert_str_eq(ran.out, read_file("input"));
    assert_contains(ran.err, "left out 1 task");
    ck_assert_uint_eq(count_lines(shell_expect(0, "tune export conv --format autotvm").out), 1);
}
END_TEST

START_TEST(t4_comes_back_with_its_unit_and_its_other_fields)
{
    import("{'results': [{'configuration': {'x': 1},\n 'times': {'framework': 7}, 'correctness': 1,"
           "'invalidity': 'correct', 'measurements': [{'name': 'time', 'value': 1.1}]},"
           "{'configuration': {'x': 2}, 'invalidity': 'Constraints'}],"
           "'metadata': {'timeunit': 'microseconds'}}");
    const cJSON *file = export_t4("");
    ck_assert_str_eq(text_at(file, "metadata.timeunit"), "microseconds");
    ck_assert(number_at(file, "results.0.measurements.0.value") == 1.1);
    ck_assert(number_at(file, "results.0.times.framework") == 7);
    ck_assert_str_eq(text_at(file, "results.1.invalidity"), "constraints");
    ck_assert(number_at(file, "results.1.correctness") == 0);
}
END_TEST

START_TEST(a_cache_becomes_t4_with_the_same_digits)
{
    import(CACHE);
    const cJSON *results = json_at(export_t4("blur"), "results");
    ck_assert(number_at(results, "0.times.runtimes.1") == 8.26);
    ck_assert(number_at(results, "0.times.compilation_time") == 70.5);
    ck_assert_str_eq(text_at(results, "0.timestamp"), "2024-03-01 11:00:00.250000+00:00");
    ck_assert_str_eq(text_at(results, "1.invalidity"), "compile");
    ck_assert_str_eq(text_at(results, "1.measurements.0.value"), "CompilationFailedConfig");
    ck_assert(number_at(results, "2.measurements.0.value") == 0.30000000000000004);
}
END_TEST

START_TEST(text_stays_text_in_a_spreadsheet)
{
    add_run("01", "{}", false, 1e6);
    import("{'metadata': {'kernel': '@SUM(A1)', 'device': ' =x'}, 'results': [" T4_RESULT(
        "{'+k': '-O2', 'n': -1, 'status': 'a;b'}", "correct", "2", "ms") "]}");
    const char *csv = shell_expect(0, "tune export --format CSV").out;
    assert_contains(csv, ",message,ROWS,'+k,n,knob.status\r\n");
    assert_contains(csv, ",crash,,,,\"'=1+1, \"\"so\"\"\nit says\",\"[4,8]\",,,\r\n");
    assert_contains(csv, "\n2,'@SUM(A1),");
    assert_contains(csv, ",' =x,{},,ok,2000000,,,,,'-O2,-1,\"a;b\"\r\n");
}
END_TEST

START_TEST(mistakes_are_explained)
{
    shell_expect(2, "tune export --format csv");
    import(CACHE);
    assert_contains(shell_expect(2, "tune export").err, "one of t4, autotvm, csv");
    assert_contains(shell_expect(2, "tune export --format xml").err, "unknown format 'xml'");
    assert_contains(shell_expect(2, "tune export bulr --format csv").err, "'blur'");
    assert_contains(shell_expect(1, "tune export --format csv > /dev/full").err,
                    "write the output");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_becomes_a_recording_with_every_status);
    tcase_add_test(tests, history_is_left_out_unless_the_whole_store_is_written);
    tcase_add_test(tests, t4_asks_which_of_several_tasks);
    tcase_add_test(tests, a_log_comes_back_byte_for_byte);
    tcase_add_test(tests, t4_comes_back_with_its_unit_and_its_other_fields);
    tcase_add_test(tests, a_cache_becomes_t4_with_the_same_digits);
    tcase_add_test(tests, text_stays_text_in_a_spreadsheet);
    tcase_add_test(tests, mistakes_are_explained);
}
