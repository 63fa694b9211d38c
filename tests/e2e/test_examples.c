// Each example tunes on a small, awkward shape, and no candidate is wrong or fails to build.
#include "tests/support/shell.h"

static const struct {
    const char *name;
    const char *shape;
} examples[] = {
    {"sgemm", "M=29,N=131,K=150"},
    {"sgemm", "M=1,N=1,K=1"},
    {"stencil", "N=70"},
    {"spmv", "rows=101,ENTRIES=2345"},
    {"conv2d", "H=6,W=10,C=6,K=24,R=3,STRIDE=2"},
};

START_TEST(every_candidate_is_right)
{
    const char *name = examples[_i].name;
    struct ran ran = shell_expect(0,
                                  "tune run '" SOURCE_DIR "/examples/%s/%s.json' --shape %s "
                                  "--strategy random --trials 12 --seed 1 --no-cutoff --json",
                                  name, name, examples[_i].shape);
    const cJSON *trials = json_at(json_line(ran.out, 0), "trials");
    const cJSON *trial;
    ck_assert_int_eq(cJSON_GetArraySize(trials), 12);
    cJSON_ArrayForEach(trial, trials) {
        ck_assert_str_eq(text_at(trial, "status"), "ok");
    }
    write_file("messages", ran.err);
    // A busy machine earns a warning of its own.
    ck_assert_str_eq(shell("grep warning messages | grep -v 'machine was busy'").out, "");
}
END_TEST

START_TEST(the_convolution_has_over_ten_million_schedules)
{
    struct ran ran =
        shell_expect(0, "tune space '" SOURCE_DIR "/examples/conv2d/conv2d.json' --count");
    ck_assert(strtod(ran.out, NULL) > 1e7);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_candidate_is_right, 0, COUNT_OF(examples));
    tcase_add_test(tests, the_convolution_has_over_ten_million_schedules);
}
