// A kernel is timed on inputs that it cannot have learnt.
#include "tests/e2e/variants.h"

#define ARGS(more)                                                                  \
    "'constraints': ['V < 2'], 'reentrant': false, " SIZE_N(64) "'args': [" BUFFER( \
        y, float, OUT) ", " BUFFER(x, float, more) "]"

// Variant 1 sleeps 20 ms unless its input is the one that it saw last. The default sleeps 2 ms.
static const char remembers[] = "void k(float *y, const float *x) { static float last;"
                                "if (!V || x[0] != last) usleep(V ? 20000 : 2000);"
                                "last = x[0]; EACH(i, n) y[i] = 3 * x[i]; }";

static const cJSON *run(void)
{
    return json_line(shell_expect(0, "tune run k.json --json --no-cutoff").out, 0);
}

START_TEST(a_kernel_that_learns_its_input_is_timed_on_new_ones)
{
    variants_write(&(struct variants){remembers, ARGS()});
    ck_assert_double_ge(number_at(run(), "trials.1.time_ns"), 20e6);
}
END_TEST

// Each aborts on a value that the spec rules out, and takes longer on a new one.
static const struct variants kept[] = {
    {"void k(float *y, const float *x) { static float last; if (x[0] != last) usleep(3000);"
     "last = x[0]; EACH(i, n) { if (x[i] < 5 || x[i] > 6) abort(); y[i] = x[i] * (3 + 0 * V); } }",
     ARGS(", 'range': [5, 6]")},
    {"void k(float *y, const float *x) { static float last; if (x[1] != last) usleep(3000);"
     "last = x[1]; EACH(i, n) { if (x[i] != i) abort(); y[i] = x[i] * (3 + 0 * V); } }",
     ARGS(", 'fill': 'i'")},
};

START_TEST(inputs_keep_to_what_the_spec_says)
{
    variants_write(&kept[_i]);
    const cJSON *result = run();
    ck_assert_str_eq(text_at(result, "trials.0.status"), "ok");
    ck_assert(cJSON_IsTrue(json_at(result, "best.audited")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_kernel_that_learns_its_input_is_timed_on_new_ones);
    tcase_add_loop_test(tests, inputs_keep_to_what_the_spec_says, 0, COUNT_OF(kept));
}
