// The race of a shared winner's candidate, with made-up times.
#include "tests/support/suite.h"
#include "worker/shared_order.h"

struct bench {
    double times_ns[2]; // The candidate's, on shapes of weights 1 and 10.
    size_t runs;
};

// Cut off as a real race is, it reports only a lower bound.
static void run(void *context, const struct order *order, struct report *out)
{
    struct bench *bench = context;
    double time_ns = bench->times_ns[order->weight > 1];
    bool is_slow = order->incumbent_ns > 0 && time_ns > 1.3 * order->incumbent_ns;
    bench->runs++;
    *out = (struct report){REPORT_MEASURED, .outcome_count = 0};
    *ARRAY_PUSH(out->outcomes, out->outcome_count) = (struct outcome){
        is_slow ? OUTCOME_SLOW : OUTCOME_OK, .time_ns = is_slow && time_ns > 4 * order->incumbent_ns
                                                            ? 4 * order->incumbent_ns
                                                            : time_ns};
}

// The incumbent takes 100 on each shape, and so 1100 in all.
static const struct {
    struct bench bench;
    enum outcome_status status;
    double total_ns;
    size_t runs;
} races[] = {
    {{{90, 90}, 0}, OUTCOME_OK, 990, 2},
    {{{500, 20}, 0}, OUTCOME_OK, 700, 3},     // Far behind on one shape, yet the best.
    {{{5000, 20}, 0}, OUTCOME_SLOW, 4240, 3}, // Its first bound did not settle it.
    {{{200, 200}, 0}, OUTCOME_SLOW, 2200, 2},
};

START_TEST(only_the_total_decides_a_race)
{
    struct order second = {.weight = 10, .shape = "n=2"};
    struct order order = {
        .other_shapes = &second, .other_shape_count = 1, .weight = 1, .shape = "n=1"};
    struct map memory = {0};
    struct bench bench = {{100, 100}, 0};
    const struct order_runner runner = {run, &bench};
    struct report report;
    shared_order_run(&order, &runner, &memory, &report);
    order.incumbent_ns = report.outcomes[0].time_ns;
    ck_assert_double_eq(order.incumbent_ns, 1100);
    report_clear(&report);

    bench = races[_i].bench;
    shared_order_run(&order, &runner, &memory, &report);
    ck_assert_int_eq(report.outcomes[0].status, races[_i].status);
    ck_assert_double_eq_tol(report.outcomes[0].time_ns, races[_i].total_ns, 1e-6);
    ck_assert_uint_eq(bench.runs, races[_i].runs);
    report_clear(&report);
    map_clear(&memory, free);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_total_decides_a_race, 0, COUNT_OF(races));
}
