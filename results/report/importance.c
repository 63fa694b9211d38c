#include "results/report/importance.h"

#include "results/report/tree.h"

enum {
    MOST_SAMPLES = 4000,
    TREES = 40,
};

static const double least_explained = 0.1;
static const double outliers = 0.005; // At each end.

struct forest {
    const struct axes *axes;
    size_t column_count;
    struct sample *samples;
    size_t count;
    uint32_t *levels;
    double *predicted;   // For each sample, summed over the trees that did not see it,
    size_t *votes;       // and how many those are.
    double *added_error; // For each column, the squared error that shuffling it adds.
    struct rng rng;
};

// Each timed row has the same chance to be taken.
static void draw_samples(struct forest *forest, const struct table *table, size_t timed)
{
    size_t width = forest->axes->count;
    size_t taken = 0;
    for (size_t row = 0; taken < forest->count; row++) {
        if (outcome_has_time(table->rows[row].status) &&
            rng_below(&forest->rng, timed--) < forest->count - taken) {
            uint32_t *levels = forest->levels + taken * width;
            for (size_t i = 0; i < width; i++) {
                levels[i] = axis_level(&forest->axes->items[i], table, row);
            }
            forest->samples[taken++] = (struct sample){levels, table->rows[row].rank};
        }
    }
}

// Knobs multiply a time, so costs that are all positive are taken by their logarithm.
static void scale_responses(struct sample *samples, size_t count)
{
    double *costs = xcalloc(count, sizeof *costs);
    for (size_t i = 0; i < count; i++) {
        costs[i] = samples[i].response;
    }
    double low = quantile(costs, count, outliers);
    double high = quantile(costs, count, 1 - outliers);
    for (size_t i = 0; i < count; i++) {
        double cost = fmin(fmax(samples[i].response, low), high);
        samples[i].response = low > 0 ? log(cost / low) : cost - low;
    }
    free(costs);
}

static void test_tree(struct forest *forest, const struct tree *tree, size_t index)
{
    const struct sample *sample = &forest->samples[index];
    const uint32_t *others = forest->samples[rng_below(&forest->rng, forest->count)].levels;
    double predicted = tree_predict(tree, sample->levels, SIZE_MAX, others);
    double error = predicted - sample->response;
    forest->predicted[index] += predicted;
    forest->votes[index]++;
    for (size_t column = 0; column < forest->column_count; column++) {
        double shuffled = tree_predict(tree, sample->levels, column, others) - sample->response;
        forest->added_error[column] += shuffled * shuffled - error * error;
    }
}

// It learns from three quarters of the samples, and is tested on the rest.
static void add_tree(struct forest *forest)
{
    struct sample *seen = xcalloc(forest->count, sizeof *seen);
    size_t *unseen = xcalloc(forest->count, sizeof *unseen);
    size_t seen_count = 0;
    size_t unseen_count = 0;
    for (size_t i = 0; i < forest->count; i++) {
        if (rng_below(&forest->rng, forest->count - i) < forest->count / 4 - unseen_count) {
            unseen[unseen_count++] = i;
        } else {
            seen[seen_count++] = forest->samples[i];
        }
    }
    struct tree tree = tree_grow(forest->axes, seen, seen_count, &forest->rng);
    for (size_t i = 0; i < unseen_count; i++) {
        test_tree(forest, &tree, unseen[i]);
    }
    tree_clear(&tree);
    free(unseen);
    free(seen);
}

static double variance_explained(const struct forest *forest)
{
    double mean = 0;
    for (size_t i = 0; i < forest->count; i++) {
        mean += forest->samples[i].response / (double)forest->count;
    }
    double variance = 0;
    double error = 0;
    for (size_t i = 0; i < forest->count; i++) {
        if (forest->votes[i]) {
            double response = forest->samples[i].response;
            variance += pow(response - mean, 2);
            error += pow(response - forest->predicted[i] / (double)forest->votes[i], 2);
        }
    }
    return variance > 0 ? fmax(0, 1 - error / variance) : 0;
}

static void normalize(const struct forest *forest, double *shares)
{
    double total = 0;
    for (size_t i = 0; i < forest->column_count; i++) {
        total += fmax(0, forest->added_error[i]);
    }
    for (size_t i = 0; total > 0 && i < forest->column_count; i++) {
        shares[i] = fmax(0, forest->added_error[i]) / total;
    }
}

double importance_find(const struct table *table, const struct axes *axes, double *shares)
{
    size_t timed = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        timed += outcome_has_time(table->rows[row].status);
    }
    memset(shares, 0, table->column_count * sizeof *shares);
    if (timed < IMPORTANCE_LEAST_TRIALS || axes->count == 0) {
        return 0;
    }
    size_t count = timed < MOST_SAMPLES ? timed : MOST_SAMPLES;
    struct forest forest = {
        .axes = axes,
        .column_count = table->column_count,
        .samples = xcalloc(count, sizeof *forest.samples),
        .count = count,
        .levels = xcalloc(count * axes->count, sizeof *forest.levels),
        .predicted = xcalloc(count, sizeof *forest.predicted),
        .votes = xcalloc(count, sizeof *forest.votes),
        .added_error = xcalloc(table->column_count, sizeof *forest.added_error),
    };
    draw_samples(&forest, table, timed);
    scale_responses(forest.samples, count);
    for (size_t i = 0; i < TREES; i++) {
        add_tree(&forest);
    }
    double explained = variance_explained(&forest);
    if (explained >= least_explained) {
        normalize(&forest, shares);
    }
    free(forest.samples);
    free(forest.levels);
    free(forest.predicted);
    free(forest.votes);
    free(forest.added_error);
    return explained;
}
