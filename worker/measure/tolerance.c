// In whatever order, a sum of N terms is off by about sqrt(N) roundings of its own size, or of its
// terms' if they cancel. How far an output moves with its inputs tells the size of its terms.
#include "worker/measure/tolerance.h"

#include "base/rng.h"
#include "schema/records/elements.h"
#include "schema/records/outcome.h"

enum {
    SAMPLE_SIZE = 1024,
};

// Margins over the errors that are to be expected.
static const double OF_SPREAD = 16;     // A median, which the worst of many elements far exceeds.
static const double OF_SENSITIVITY = 4; // Each element's own.
static const double OF_ROUNDING = 4;

static const struct precision {
    double rtol; // The least, which leaves room for another library's sin or exp.
    double roundoff;
    double sum_roundoff; // Sums of 16-bit reals are kept in floats.
} precisions[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_HALF] = {4e-3, 0x1p-11, 0x1p-24},
    [ELEMENT_BFLOAT16] = {2e-2, 0x1p-8, 0x1p-24},
    [ELEMENT_FLOAT] = {1e-5, 0x1p-24, 0x1p-24},
    [ELEMENT_DOUBLE] = {1e-11, 0x1p-53, 0x1p-53},
};

// Of the elements that are finite and not zero, so that neither a sparse output nor a halo counts.
struct output_survey {
    size_t count;
    bool has_negatives;
    bool has_positives;
    double typical;
    double large;
    double spread; // The median distance from the median.
};

static double distance_quantile(const double *values, size_t count, double from, double fraction)
{
    double distances[SAMPLE_SIZE];
    for (size_t i = 0; i < count; i++) {
        distances[i] = fabs(values[i] - from);
    }
    return quantile(distances, count, fraction);
}

static struct output_survey survey_outputs(const struct workload_arg *arg, const void *data,
                                           size_t step)
{
    struct output_survey survey = {0};
    double sample[SAMPLE_SIZE];
    struct rng rng = {0};
    for (size_t i = 0; i < arg->count; i += step) {
        double value = element_load(arg->type, data, i);
        if (value == 0 || !isfinite(value)) {
            continue;
        }
        survey.has_negatives |= value < 0;
        survey.has_positives |= value > 0;
        size_t seen = survey.count++;
        size_t slot = seen < SAMPLE_SIZE ? seen : (size_t)(rng_unit(&rng) * (double)survey.count);
        if (slot < SAMPLE_SIZE) {
            sample[slot] = value;
        }
    }
    size_t size = survey.count < SAMPLE_SIZE ? survey.count : SAMPLE_SIZE;
    if (size > 0) {
        survey.typical = distance_quantile(sample, size, 0, 0.5);
        survey.large = distance_quantile(sample, size, 0, 0.9);
        survey.spread = distance_quantile(sample, size, quantile(sample, size, 0.5), 0.5);
    }
    return survey;
}

static size_t sampling_step(const struct workload_arg *arg)
{
    return arg->count / (8 * SAMPLE_SIZE) | 1;
}

void input_survey_add(struct input_survey *survey, const struct workload_arg *arg, const void *data)
{
    for (size_t i = 0; !survey->has_negatives && i < arg->count; i += sampling_step(arg)) {
        survey->has_negatives = element_load(arg->type, data, i) < 0;
    }
    survey->has_negatives |= arg->member_count > 0;
    survey->longest = arg->count > survey->longest ? arg->count : survey->longest;
}

// An arg that asks only for a tight rtol gets a tight atol too.
static double strictness(const struct workload_arg *arg)
{
    return arg->rtol < 0 ? 1 : fmin(1, arg->rtol / precisions[arg_precision(arg)].rtol);
}

// The relative error of a sum, with this margin.
static double sum_error(const struct tolerance *tolerance, const struct workload_arg *arg,
                        double margin)
{
    const struct precision *precision = &precisions[arg_precision(arg)];
    return margin * (precision->roundoff / 2 + precision->sum_roundoff * sqrt(tolerance->terms));
}

struct tolerance tolerance_choose(const struct workload_arg *arg, const void *expected,
                                  const struct input_survey *inputs)
{
    if (!element_infos[arg->type].is_real) {
        return (struct tolerance){
            .rtol = fmax(arg->rtol, 0), .atol = fmax(arg->atol, 0), .inputs = *inputs};
    }
    size_t step = sampling_step(arg);
    struct output_survey outputs = survey_outputs(arg, expected, step);
    if (step > 1 && outputs.count < SAMPLE_SIZE) {
        outputs = survey_outputs(arg, expected, step = 1);
    }
    double count = (double)(outputs.count * step);
    double longest = (double)inputs->longest;
    struct tolerance tolerance = {
        .rtol = arg->rtol < 0 ? precisions[arg_precision(arg)].rtol : arg->rtol,
        .atol = arg->atol,
        .typical = outputs.typical,
        .large = outputs.large,
        .count = count,
        .terms = fmax(longest / fmax(count, 1), 2 * sqrt(longest)), // A reduction, or a product.
    };
    if (arg->atol < 0) {
        // Many outputs of random inputs show their own sensitivity, by how much they differ.
        bool cancels = inputs->has_negatives || (outputs.has_negatives && outputs.has_positives);
        double spread = cancels && count >= TOLERANCE_FEW_OUTPUTS ? outputs.spread : 0;
        tolerance.atol = tolerance.rtol / 2 * outputs.typical +
                         strictness(arg) * sum_error(&tolerance, arg, OF_SPREAD) * spread;
    }
    return tolerance;
}

// Leaves alone what the arg sets.
static void allow(struct tolerance *tolerance, const struct workload_arg *arg, double expected,
                  double error)
{
    error *= strictness(arg);
    if (arg->atol < 0) {
        tolerance->atol = fmax(tolerance->atol, error - tolerance->rtol * fabs(expected));
    } else if (arg->rtol < 0 && fabs(expected) >= tolerance->typical && expected != 0) {
        tolerance->rtol = fmax(tolerance->rtol, (error - tolerance->atol) / fabs(expected));
    }
}

void tolerance_allow_sensitivity(struct tolerance *tolerance, const struct workload_arg *arg,
                                 double expected, double sensitivity)
{
    double relative = sum_error(tolerance, arg, OF_SENSITIVITY);
    tolerance->rtol = arg->rtol < 0 ? fmax(tolerance->rtol, relative) : tolerance->rtol;
    allow(tolerance, arg, expected, relative * (fabs(expected) + sensitivity));
}

double tolerance_nudge(enum element_type type)
{
    static const double nudges[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_HALF] = 0x1p-8,
        [ELEMENT_BFLOAT16] = 0x1p-5,
        [ELEMENT_FLOAT] = 0x1p-16,
        [ELEMENT_DOUBLE] = 0x1p-36,
    };
    return nudges[type];
}

// A jump is on one side only, and is no sensitivity. Nor is a candidate's own error, which is on
// both alike.
void tolerance_allow_nudged(struct tolerance *tolerance, const struct workload_arg *arg,
                            const void *expected, const void *up, const void *down, double nudge)
{
    for (size_t i = 0; element_infos[arg->type].is_real && i < arg->count; i++) {
        double usual = element_load(arg->type, expected, i);
        double above = element_load(arg->type, up, i) - usual;
        double below = element_load(arg->type, down, i) - usual;
        double moved = fmin(fmin(fabs(above), fabs(below)), fabs(above - below) / 2);
        if (isfinite(above) && isfinite(below)) {
            tolerance_allow_sensitivity(tolerance, arg, usual, moved / nudge);
        }
    }
}

// The mean of the two is as far from the usual result as that is from the exact one. More than a
// rounding for each term is no rounding error, but a kernel that rounds to whole numbers. There the
// usual result is one of the two, while that of a running sum over a whole input lies between.
void tolerance_allow_rounding(struct tolerance *tolerance, const struct workload_arg *arg,
                              double expected, double up, double down)
{
    bool is_between = 10 * fmin(fabs(up), fabs(down)) > fmax(fabs(up), fabs(down));
    double terms = is_between ? fmax(tolerance->terms, tolerance->count) : tolerance->terms;
    double most = 2 * terms * precisions[arg_precision(arg)].sum_roundoff *
                  (fabs(expected) + tolerance->typical);
    allow(tolerance, arg, expected, fmin(OF_ROUNDING * fabs(up + down) / 2, most));
}

// Only what no sum could come to counts, so a kernel that merely adds keeps its tolerance. One pair
// of runs is a small sample of errors that all elements share, hence the wide margin.
void tolerance_allow_amplified(struct tolerance *tolerance, const struct workload_arg *arg,
                               double expected, double moved, double most)
{
    double size = fabs(expected) + tolerance->typical;
    double of_sums = 2 * tolerance->terms * precisions[arg_precision(arg)].sum_roundoff * size;
    if (moved <= most * size) {
        allow(tolerance, arg, expected, fmin(OF_SPREAD * (moved - of_sums), most * size));
    }
}

// Where the outputs are far smaller than the tuned ones, as a short sum is, so is what they
// inherit.
void tolerance_inherit(struct tolerance *tolerance, const struct workload_arg *arg,
                       const struct tolerance *tuned)
{
    const double MOST = 1e-3;
    tolerance->is_inherited = true;
    double growth = tuned->large > 0 ? fmax(1, tolerance->large / tuned->large) : 1;
    double scale = fmax(tolerance->large, 0.01 * fmin(1, tuned->large));
    if (arg->atol >= 0) {
        tolerance->atol = arg->atol * growth;
        return;
    }
    tolerance->atol = fmax(fmax(tolerance->atol, tolerance->rtol * tolerance->large),
                           fmin(tuned->atol * growth, MOST * scale));
}
