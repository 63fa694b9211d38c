// The example whose generator needs Python.
#include "tests/support/shell.h"

START_TEST(tunes_all_that_the_generator_allows)
{
    struct ran ran =
        shell_expect(0, "tune run '" SOURCE_DIR "/examples/polynomial/polynomial.json' "
                        "--shape N=101,DEGREE=3 --no-cutoff --json");
    const cJSON *trials = json_at(json_line(ran.out, 0), "trials");
    const cJSON *trial;
    ck_assert_int_eq(cJSON_GetArraySize(trials), 12);
    cJSON_ArrayForEach(trial, trials) {
        ck_assert_str_eq(text_at(trial, "status"), "ok");
        ck_assert(number_at(trial, "config.CHAINS") <= 3);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tunes_all_that_the_generator_allows);
}
