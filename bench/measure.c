// What measuring costs, and how often it picks the best of candidates whose true costs are known.
//   cc -O3 -march=native -shared -fPIC bench/measure/kernel.c -o kernel.so
//   bench-measure kernel.so
#include <fcntl.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/rng.h"
#include "base/text.h"
#include "worker/helper/measurer.h"

enum {
    ARG_COUNT = 6,
    REPEATS = 200,
    TUNINGS = 20,
    CANDIDATES = 30,
    FINALISTS = 6,
};

struct bench {
    struct measurer *measurer;
    const char *kernel;
    int size;
    int depth;
};

struct candidate {
    int rows;
    struct outcome outcome;
};

static int open_kernel(void *context, const struct digest *file, struct error *err)
{
    (void)file;
    const struct bench *bench = context;
    int fd = open(bench->kernel, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_INPUT, "open '%s'", bench->kernel);
    }
    return fd;
}

static bool carry_on(void *context, bool waiting)
{
    (void)context;
    (void)waiting;
    return true;
}

static struct launch launch_of(const struct bench *bench, int rows)
{
    const struct arg_value values[ARG_COUNT] = {
        [3].integer = bench->size, [4].integer = bench->depth, [5].integer = rows};
    return (struct launch){{{1}}, 1, xmemdup(values, sizeof values), .value_count = ARG_COUNT};
}

static struct workload workload_of(const struct bench *bench)
{
    static const char *const names[ARG_COUNT] = {"c", "a", "b", "n", "depth", "rows"};
    struct workload workload = {xstrdup("cpu"), .reference = launch_of(bench, bench->size),
                                .timeout_s = 10};
    for (size_t i = 0; i < ARG_COUNT; i++) {
        *ARRAY_PUSH(workload.args, workload.arg_count) = (struct workload_arg){
            .name = xstrdup(names[i]),
            .type = i < 3 ? ELEMENT_FLOAT : ELEMENT_INT32,
            .role = i < 3 ? ARG_IN : ARG_SCALAR,
            .count = (uint64_t)bench->size * (i == 0 ? bench->size : bench->depth),
            .rtol = -1,
            .atol = -1,
        };
    }
    workload.args[0].role = ARG_OUT;
    return workload;
}

// Sets the candidates' outcomes, and gives the milliseconds that the order took.
static double measure(struct bench *bench, struct order order, struct candidate *candidates,
                      size_t count)
{
    order.workload = workload_of(bench);
    order.workload_id = digest_of((int[]){bench->size, bench->depth}, 2 * sizeof(int));
    for (size_t i = 0; i < count; i++) {
        *ARRAY_PUSH(order.launches, order.launch_count) = launch_of(bench, candidates[i].rows);
    }
    struct report report;
    uint64_t start = clock_now_ns();
    measurer_run(bench->measurer, &order, &(struct measurer_host){bench, open_kernel, carry_on},
                 &report);
    double ms = (double)(clock_now_ns() - start) / 1e6;
    for (size_t i = 0; i < count; i++) {
        if (report.kind != REPORT_MEASURED || !outcome_has_time(report.outcomes[i].status)) {
            fprintf(stderr, "%s\n", report.message ? report.message : report.outcomes[i].message);
            exit(1);
        }
        candidates[i].outcome = report.outcomes[i];
        candidates[i].outcome.message = NULL;
    }
    report_clear(&report);
    order_clear(&order);
    return ms;
}

static double median_trial_ms(struct bench *bench, double incumbent_ns)
{
    double ms[REPEATS];
    struct candidate candidate = {.rows = bench->size};
    for (size_t i = 0; i < REPEATS; i++) {
        ms[i] = measure(bench, (struct order){.incumbent_ns = incumbent_ns}, &candidate, 1);
    }
    return quantile(ms, REPEATS, 0.5);
}

static void report_cost(struct bench bench, int size)
{
    bench.size = size;
    bench.depth = 1;
    struct candidate first = {.rows = size};
    double first_ms = measure(&bench, (struct order){0}, &first, 1);
    double ns = first.outcome.time_ns;
    printf("%8.1f kB of output, %8s a run: first %6.2f ms, contender %5.2f ms, loser %5.2f ms\n",
           4e-3 * size * size, duration_text(ns).text, first_ms, median_trial_ms(&bench, ns),
           median_trial_ms(&bench, ns / 4));
}

static int compare_times(const void *left, const void *right)
{
    double a = ((const struct candidate *)left)->outcome.time_ns;
    double b = ((const struct candidate *)right)->outcome.time_ns;
    return (a > b) - (a < b);
}

struct score {
    int good;
    double trials_ms;
    double finals_ms;
    double best_ns;
};

// Candidates cost from 1 to 2 times the least, in even steps and a random order.
static void tune(struct bench *bench, struct rng *rng, struct score *score)
{
    struct candidate candidates[CANDIDATES] = {0};
    for (int i = 0; i < CANDIDATES; i++) {
        size_t place = rng_below(rng, i + 1);
        candidates[i] = candidates[place];
        candidates[place].rows = bench->size + bench->size * i / (CANDIDATES - 2);
    }
    double incumbent_ns = 0;
    for (size_t i = 0; i < CANDIDATES; i++) {
        score->trials_ms +=
            measure(bench, (struct order){.incumbent_ns = incumbent_ns}, &candidates[i], 1);
        double ns = candidates[i].outcome.time_ns;
        incumbent_ns = incumbent_ns > 0 ? fmin(incumbent_ns, ns) : ns;
    }
    qsort(candidates, CANDIDATES, sizeof *candidates, compare_times);
    score->finals_ms += measure(bench, (struct order){.kind = ORDER_FINAL}, candidates, FINALISTS);
    qsort(candidates, FINALISTS, sizeof *candidates, compare_times);
    score->good += candidates[0].rows <= 1.03 * bench->size;
    score->best_ns = candidates[0].outcome.time_ns;
}

static void report_accuracy(struct bench bench, int size, int depth)
{
    bench.size = size;
    bench.depth = depth;
    struct rng rng = {0};
    struct score score = {0};
    for (int i = 0; i < TUNINGS; i++) {
        tune(&bench, &rng, &score);
    }
    printf("%8s a run: within 3%% in %d of %d tunings; %5.2f ms a trial, %4.0f ms a final\n",
           duration_text(score.best_ns).text, score.good, TUNINGS,
           score.trials_ms / TUNINGS / CANDIDATES, score.finals_ms / TUNINGS);
}

int main(int argc, char **argv)
{
    struct error err = {.message = "usage: bench-measure KERNEL.so"};
    struct bench bench = {.kernel = argv[1]};
    if (argc != 2 || !(bench.measurer = measurer_new(&(struct measurer_limits){0}, &err))) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    static const int sizes[] = {4, 128, 496, 2048};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        report_cost(bench, sizes[i]);
    }
    report_accuracy(bench, 112, 16);
    report_accuracy(bench, 224, 256);
    report_accuracy(bench, 448, 768);
    measurer_free(bench.measurer);
    return 0;
}
