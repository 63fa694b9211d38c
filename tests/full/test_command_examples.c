// The examples of commands: xz's options, and firmware on an emulated Cortex-M.
#include "tests/support/shell.h"

#define EXAMPLES "'" SOURCE_DIR "/examples'"

// What a search that learns proposes depends on the order in which results arrive.
#define TWELVE_FIXED "--strategy random --seed 1 --trials 12"

static const cJSON *tune(const char *spec, const char *options)
{
    return json_line(shell_expect(0, "tune run %s %s --json", spec, options).out, 0);
}

static void assert_improves_with_no_failure(const cJSON *result)
{
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        ck_assert_str_eq(text_at(trial, "status"), "ok");
    }
    ck_assert(number_at(result, "best.value") < number_at(result, "trials.0.value"));
}

START_TEST(xz_packs_smaller_than_by_default)
{
    assert_improves_with_no_failure(tune(EXAMPLES "/compress/compress.json", TWELVE_FIXED));
}
END_TEST

START_TEST(the_filter_takes_fewer_cycles_and_the_count_is_exact)
{
    const char *spec = EXAMPLES "/cortex_m/firmware.json";
    const cJSON *result = tune(spec, TWELVE_FIXED);
    ck_assert_str_eq(text_at(result, "device"), "mps2-an385");
    assert_improves_with_no_failure(result);
    ck_assert_double_eq(number_at(tune(spec, "--trials 1 --fresh"), "best.value"),
                        number_at(result, "trials.0.value"));
}
END_TEST

START_TEST(firmware_that_is_wrong_or_faults_or_hangs_does_not_stop_the_run)
{
    static const char *const statuses[] = {"ok", "wrong", "build_error", "crash", "timeout", "ok"};
    shell_expect(0,
                 "cp " EXAMPLES "/cortex_m/* . && sed -i"
                 " -e 's/\"LEVEL\": .*/\"LEVEL\": [\"-O2\"],/' -e 's/\\[false, true]/[false]/'"
                 " -e 's/\\[1, 2, 4, 8]/[1]/' -e 's/\"timeout\": 5/\"timeout\": 3/' firmware.json");
    shell_expect(0, "sed -i 's/out\\[i + j] = sums\\[j];/out[i + j] = sums[j] + (UNROLL == 2);"
                    " _Static_assert(UNROLL != 4, \"\"); if (UNROLL == 8) __builtin_trap();"
                    " while (UNROLL == 16) {}/' fir.c");
    const cJSON *trials = json_at(tune("firmware.json", "--strategy exhaustive"), "trials");
    const cJSON *trial;
    ck_assert_int_eq(cJSON_GetArraySize(trials), COUNT_OF(statuses));
    cJSON_ArrayForEach(trial, trials) {
        int unroll = (int)number_at(trial, "config.UNROLL");
        ck_assert_str_eq(text_at(trial, "status"), statuses[__builtin_ctz(unroll)]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, xz_packs_smaller_than_by_default);
    tcase_add_test(tests, the_filter_takes_fewer_cycles_and_the_count_is_exact);
    tcase_add_test(tests, firmware_that_is_wrong_or_faults_or_hangs_does_not_stop_the_run);
}
