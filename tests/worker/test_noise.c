// Outputs that are rounding noise are left out of a comparison, and no others.
#include "tests/support/suite.h"
#include "worker/measure/noise.h"

enum {
    COUNT = 64
};

struct outputs {
    struct workload_arg spec;
    struct dataset_arg arg;
    double expected[COUNT];
    double up[COUNT];
    double down[COUNT];
};

// The first `noisy` elements change altogether when disturbed, and the rest in their ninth digit.
static struct outputs *disturbed(size_t noisy)
{
    struct outputs *outputs = until_test_ends(xcalloc(1, sizeof *outputs));
    outputs->spec = (struct workload_arg){
        .type = ELEMENT_DOUBLE, .role = ARG_OUT, .count = COUNT, .rtol = -1, .atol = -1};
    outputs->arg.spec = &outputs->spec;
    outputs->arg.expected.data = outputs->arg.live.data = (unsigned char *)outputs->expected;
    outputs->arg.tolerance = (struct tolerance){.rtol = 1e-11, .typical = 1};
    for (size_t i = 0; i < COUNT; i++) {
        outputs->expected[i] = 1;
        outputs->up[i] = i < noisy ? -0.3 : 1 + 1e-9;
        outputs->down[i] = i < noisy ? 0.6 : 1 - 1e-9;
    }
    noise_note(&outputs->arg, outputs->up, outputs->down);
    return outputs;
}

static size_t mismatches(const struct outputs *outputs, size_t index, double value)
{
    struct comparison comparison = dataset_comparison(&outputs->arg);
    double *got = until_test_ends(xmemdup(outputs->expected, sizeof outputs->expected));
    got[index] = value;
    comparison.got = got;
    return compare_output(&comparison).count;
}

START_TEST(only_noise_is_forgiven)
{
    struct outputs *outputs = disturbed(16);
    ck_assert_uint_eq(noise_count(&outputs->arg), 16);
    ck_assert_uint_eq(mismatches(outputs, 15, 0.2), 0);
    ck_assert_uint_eq(mismatches(outputs, 16, 1 + 1e-6), 1);
    ck_assert_double_eq(outputs->up[15], 1); // So it widens no tolerance.
    free(outputs->arg.unstable);
}
END_TEST

START_TEST(an_output_that_is_nearly_all_noise_is_still_compared)
{
    struct outputs *outputs = disturbed(COUNT - 4);
    ck_assert_uint_eq(noise_count(&outputs->arg), 0);
    ck_assert_uint_eq(mismatches(outputs, 0, 0.2), 1);
}
END_TEST

START_TEST(amplified_rounding_widens_the_tolerance_and_that_of_a_sum_does_not)
{
    struct outputs *outputs = disturbed(0);
    outputs->arg.tolerance.terms = 1e7;
    noise_allow_amplified(&outputs->arg, outputs->up, outputs->down);
    ck_assert_uint_eq(mismatches(outputs, 0, 1 + 1e-9), 1);
    outputs->arg.tolerance.terms = 100;
    noise_allow_amplified(&outputs->arg, outputs->up, outputs->down);
    ck_assert_uint_eq(mismatches(outputs, 0, 1 + 1e-8), 0);
    ck_assert_uint_eq(mismatches(outputs, 0, 1 + 1e-7), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, amplified_rounding_widens_the_tolerance_and_that_of_a_sum_does_not);
    tcase_add_test(tests, only_noise_is_forgiven);
    tcase_add_test(tests, an_output_that_is_nearly_all_noise_is_still_compared);
}
