// Our own logic above a GPU's driver, on the stand-ins in stand_ins/.
#include "tests/support/shell.h"

#define STAND_INS SOURCE_DIR "/tests/worker/gpu/stand_ins"

static void install(const char *source, const char *library)
{
    shell_expect(0,
                 "cc -shared -fPIC -D_GNU_SOURCE -fno-toplevel-reorder -I '" SOURCE_DIR
                 "' '" STAND_INS "/%s' -o %s",
                 source, library);
    setenv("LD_LIBRARY_PATH", absolute_path("."), true);
    setenv("STAND_IN_LOG", absolute_path("log"), true);
}

static void write_spec(const char *members)
{
    install("libcuda.c", "libcuda.so.1");
    setenv("PATH", until_test_ends(xformat(STAND_INS ":%s", getenv("PATH"))), true);
    write_file("k.cu", "enum { used = X + N };\n");
    write_file("plain.c", "void k(int *y, const int *x, const int *c) { y[0] = 7; y[1] = *c; }");
    write_json("k.json", until_test_ends(xformat(
                             "{'source': 'k.cu', 'compiler': 'nvcc', 'reference': 'plain.c', "
                             "'shape': {'N': 30000}, %s,"
                             "'global': [1], 'local': [1], 'args': [{'name': 'y', 'type': 'int', "
                             "'size': 2, 'role': 'out'},"
                             "{'name': 'x', 'type': 'int', 'size': 'N', 'fill': 0},"
                             "{'name': 'c', 'type': 'int', 'size': 1, 'memory': 'constant'}]}",
                             members)));
}

static const cJSON *trial_with(const cJSON *result, int x)
{
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        if (number_at(trial, "config.X") == x) {
            return trial;
        }
    }
    ck_abort_msg("no trial has X=%d", x);
}

static const cJSON *run_all(void)
{
    return json_line(
        shell_expect(0, "tune run k.json --strategy exhaustive --no-cutoff --json").out, 0);
}

static long count_in_log(const char *word)
{
    return strtol(shell("grep -c %s log", word).out, NULL, 10);
}

START_TEST(all_shapes_share_one_context_and_few_uploads_under_the_lock)
{
    write_spec(
        "'knobs': {'X': 'range(4, 14)'}, 'shapes': [{}, {'N': 30001}, {'N': 30002}, {'N': 30003}]");
    ck_assert_uint_eq(
        count_lines(shell_expect(0, "tune run k.json --strategy exhaustive --json").out), 4);
    ck_assert_int_eq(count_in_log("context"), 1);
    ck_assert_int_eq(count_in_log("unlocked"), 0);
    long uploads = count_in_log("upload");
    shell_expect(0, "rm log tune.db; tune run k.json --strategy exhaustive --trials 2");
    ck_assert_int_le(uploads, count_in_log("upload") + 8); // An early audit may come between.
}
END_TEST

// The trials that lose are never timed again, so theirs are the races' times.
START_TEST(times_are_free_of_launch_latency_and_of_a_clock_that_ramps_or_throttles)
{
    write_spec("'knobs': {'X': [90, -9, -8, -7, -6, -5, -4, -3, -2, 3]}");
    const cJSON *result = run_all();
    const int values[] = {90, 3, -9};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        double true_ns = 1000 * (10 + values[i]);
        ck_assert_double_eq_tol(number_at(trial_with(result, values[i]), "time_ns"), true_ns,
                                true_ns / 100);
    }
}
END_TEST

START_TEST(a_launch_that_lacks_memory_fails_only_its_configuration)
{
    write_spec("'knobs': {'X': [1, 2, 0]}");
    for (int run = 0; run < 2; run++) {
        const cJSON *result = run_all();
        ck_assert_str_eq(text_at(trial_with(result, 2), "status"), "crash");
        ck_assert_double_eq(number_at(result, "best.config.X"), 0);
    }
}
END_TEST

START_TEST(the_audits_values_reach_a_constant_variable)
{
    write_spec("'knobs': {'X': [0, 1]}");
    assert_lacks(shell_expect(0, "tune try k.json X=1 2>&1").out, "assumes");
}
END_TEST

START_TEST(amds_cards_are_told_apart_and_get_their_true_limits)
{
    install("libopencl.c", "libOpenCL.so.1");
    const char *listing = shell_expect(0, "tune-worker --devices").out;
    assert_contains(listing, "AMD Radeon RX 6800 gfx1030, 40 units (opencl");
    assert_contains(listing, "AMD Radeon RX 6900 XT gfx1030, 40 units (opencl");
    assert_contains(listing, "DEVICE_MAX_THREADS: 1024");
    assert_contains(listing, "DEVICE_CACHE: 268435456");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, all_shapes_share_one_context_and_few_uploads_under_the_lock);
    tcase_add_test(tests, times_are_free_of_launch_latency_and_of_a_clock_that_ramps_or_throttles);
    tcase_add_test(tests, a_launch_that_lacks_memory_fails_only_its_configuration);
    tcase_add_test(tests, the_audits_values_reach_a_constant_variable);
    tcase_add_test(tests, amds_cards_are_told_apart_and_get_their_true_limits);
}
