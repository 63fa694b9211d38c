// A float sum of 10^4 positive terms moves by up to 1e-5 of itself when it is reordered, and by
// 1e-4 when it loses a term. Signed terms cancel, so the sum says little about its own error: that
// is up to 3e-5 of the spread among such sums, while a lost term is 1e-2 of it.
#include "worker/measure/tolerance.h"

#include "base/elements.h"
#include "base/outcome.h"
#include "base/rng.h"

enum {
    SAMPLE_SIZE = 1024,
    FEW_OUTPUTS = 32, // Too few to have a spread.
};

static const struct precision {
    double rtol;
    double of_spread; // The part of the outputs' spread that cancellation may cost.
} precisions[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_HALF] = {4e-3, 4e-3},
    [ELEMENT_BFLOAT16] = {2e-2, 2e-2},
    [ELEMENT_FLOAT] = {1e-5, 1e-4},
    [ELEMENT_DOUBLE] = {1e-11, 1e-10},
};

// Of the elements that are finite and not zero, so that neither a sparse output nor a halo counts.
struct census {
    size_t count;
    bool has_negatives;
    bool has_positives;
    double typical; // The median magnitude.
    double spread;  // The median distance from the median.
};

static double median_distance(const double *values, size_t count, double from)
{
    double distances[SAMPLE_SIZE];
    for (size_t i = 0; i < count; i++) {
        distances[i] = fabs(values[i] - from);
    }
    return quantile(distances, count, 0.5);
}

static struct census take_census(const struct workload_arg *arg, const void *data, size_t step)
{
    struct census census = {0};
    double sample[SAMPLE_SIZE];
    struct rng rng = {0};
    for (size_t i = 0; i < arg->count; i += step) {
        double value = element_load(arg->type, data, i);
        if (value == 0 || !isfinite(value)) {
            continue;
        }
        census.has_negatives |= value < 0;
        census.has_positives |= value > 0;
        size_t seen = census.count++;
        size_t slot = seen < SAMPLE_SIZE ? seen : (size_t)(rng_unit(&rng) * (double)census.count);
        if (slot < SAMPLE_SIZE) {
            sample[slot] = value;
        }
    }
    size_t size = census.count < SAMPLE_SIZE ? census.count : SAMPLE_SIZE;
    if (size > 0) {
        census.typical = median_distance(sample, size, 0);
        census.spread = median_distance(sample, size, quantile(sample, size, 0.5));
    }
    return census;
}

void input_survey_add(struct input_survey *survey, const struct workload_arg *arg, const void *data)
{
    struct census census = take_census(arg, data, arg->count / (16 * SAMPLE_SIZE) | 1);
    survey->has_negatives |= census.has_negatives;
    survey->longest = arg->count > survey->longest ? arg->count : survey->longest;
    if (element_infos[arg->type].is_real) {
        survey->magnitude = fmax(survey->magnitude, census.typical);
    }
}

// A lone sum may be small by chance, so the size of its terms stands in for the spread. It may also
// have been scaled, as a mean is, so its own size sets a limit.
static double likely_spread(const struct census *outputs, const struct input_survey *inputs)
{
    if (outputs->count >= FEW_OUTPUTS || outputs->count == 0) {
        return outputs->spread;
    }
    double term = fmax(inputs->magnitude, inputs->magnitude * inputs->magnitude);
    double terms = (double)inputs->longest / (double)outputs->count;
    return fmin(term * (40 + terms / 1000), 30 * outputs->typical);
}

struct tolerance tolerance_choose(const struct workload_arg *arg, const void *expected,
                                  const struct input_survey *inputs)
{
    if (!element_infos[arg->type].is_real) {
        return (struct tolerance){0};
    }
    const struct precision *precision = &precisions[arg->type];
    struct tolerance tolerance = {arg->rtol < 0 ? precision->rtol : arg->rtol, arg->atol};
    if (arg->atol < 0) {
        struct census outputs = take_census(arg, expected, 1);
        bool cancels = inputs->has_negatives || (outputs.has_negatives && outputs.has_positives);
        double spread = cancels ? likely_spread(&outputs, inputs) : 0;
        // An arg that asks only for a tight rtol gets a tight atol too.
        double scale = fmin(1, tolerance.rtol / precision->rtol);
        tolerance.atol = tolerance.rtol / 2 * outputs.typical +
                         scale * fmin(precision->of_spread * spread, 0.05 * outputs.typical);
    }
    return tolerance;
}
