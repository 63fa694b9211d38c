#include "base/rng.h"
#include "search/model/gaussian.h"
#include "tests/support/suite.h"

enum {
    WIDTH = 3,
    CAPACITY = 48
};

// Fitted to points whose score depends on the first column alone.
static struct gaussian *fitted(int count, int steps)
{
    static const struct column columns[WIDTH] = {{0, .weight = 1, .uncertainty = 0.3F},
                                                 {1, .weight = 1, .uncertainty = 0.3F},
                                                 {2, .weight = 1, .uncertainty = 0.3F}};
    struct gaussian *process = gaussian_new(columns, WIDTH, CAPACITY);
    struct rng rng = {1};
    for (int i = 0; i < count; i++) {
        float point[WIDTH];
        for (int column = 0; column < WIDTH; column++) {
            point[column] = rng_unit(&rng) - 0.5;
        }
        gaussian_add(process, point, sinf(6 * point[0]));
    }
    gaussian_fit(process, steps);
    return process;
}

static double mean_error(struct gaussian *process)
{
    double sum = 0;
    for (int i = 0; i < 10; i++) {
        const float point[WIDTH] = {0.09F * i - 0.4F, i % 2 - 0.5F, i % 3 / 2.0F - 0.5F};
        sum += fabsf(gaussian_mean(process, point) - sinf(6 * point[0]));
    }
    gaussian_free(process);
    return sum / 10;
}

START_TEST(learning_which_columns_matter_improves_predictions)
{
    double learnt = mean_error(fitted(37, 40));
    ck_assert_double_lt(learnt, 0.1);
    ck_assert_double_lt(learnt, mean_error(fitted(37, 0)) * 0.75);
}
END_TEST

START_TEST(a_pending_point_lowers_the_uncertainty_and_keeps_the_mean)
{
    struct gaussian *process = fitted(5, 0);
    const float point[WIDTH] = {0.5F, 0.5F, -0.5F};
    struct prediction before = gaussian_predict(process, point);
    gaussian_expect(process, point);
    struct prediction after = gaussian_predict(process, point);
    ck_assert_float_eq(after.mean, before.mean);
    ck_assert_float_lt(after.deviation, before.deviation / 3);
    gaussian_free(process);
}
END_TEST

START_TEST(equal_points_with_unequal_scores_give_their_mean)
{
    struct gaussian *process = fitted(0, 0);
    const float point[WIDTH] = {0.1F, 0.2F, 0.3F};
    for (int i = 0; i < CAPACITY; i++) {
        gaussian_add(process, point, i % 2);
    }
    gaussian_fit(process, 20);
    ck_assert_float_eq_tol(gaussian_predict(process, point).mean, 0.5, 0.02);
    gaussian_free(process);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, learning_which_columns_matter_improves_predictions);
    tcase_add_test(tests, a_pending_point_lowers_the_uncertainty_and_keeps_the_mean);
    tcase_add_test(tests, equal_points_with_unequal_scores_give_their_mean);
}
