#include "worker/measure/noise.h"

#include <math.h>

#include "schema/records/elements.h"

// Of an element's size. Each is hundreds of times the disturbance or more, and small enough that
// noise hardly ever stays within it by chance.
static const double thresholds[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_FLOAT] = 1e-2,
    [ELEMENT_DOUBLE] = 1e-4,
};

enum {
    MOST_FOR_EACH_STABLE = 7
};

static bool is_written(const struct dataset_arg *arg, double expected, size_t index)
{
    return isfinite(expected) &&
           (arg->spec->role != ARG_INOUT ||
            expected != element_load(arg->spec->type, arg->start.data, index));
}

void noise_note(struct dataset_arg *arg, void *up, void *down)
{
    const enum element_type type = arg->spec->type;
    if (thresholds[type] == 0) {
        return;
    }
    bool *noise = xcalloc(arg->spec->count, sizeof *noise);
    size_t noisy = 0;
    size_t stable = 0;
    for (size_t i = 0; i < arg->spec->count; i++) {
        double expected = element_load(type, arg->expected.data, i);
        double most = thresholds[type] * (fabs(expected) + arg->tolerance.typical);
        noise[i] = (arg->unstable && arg->unstable[i]) ||
                   fabs(element_load(type, up, i) - expected) > most ||
                   fabs(element_load(type, down, i) - expected) > most;
        noisy += noise[i];
        stable += !noise[i] && is_written(arg, expected, i);
    }
    if (noisy > 0 && noisy <= MOST_FOR_EACH_STABLE * stable) {
        free(arg->unstable);
        arg->unstable = noise;
    } else {
        free(noise);
    }
    for (size_t i = 0; arg->unstable && i < arg->spec->count; i++) {
        if (arg->unstable[i]) {
            const struct arg_value expected = {.real = element_load(type, arg->expected.data, i)};
            element_store(type, up, i, expected);
            element_store(type, down, i, expected);
        }
    }
}

void noise_allow_amplified(struct dataset_arg *arg, const void *up, const void *down)
{
    const enum element_type type = arg->spec->type;
    for (size_t i = 0; thresholds[type] > 0 && i < arg->spec->count; i++) {
        double expected = element_load(type, arg->expected.data, i);
        double moved = fmax(fabs(element_load(type, up, i) - expected),
                            fabs(element_load(type, down, i) - expected));
        if (isfinite(moved)) {
            tolerance_allow_amplified(&arg->tolerance, arg->spec, expected, moved,
                                      thresholds[type]);
        }
    }
}

size_t noise_count(const struct dataset_arg *arg)
{
    size_t count = 0;
    for (size_t i = 0; arg->unstable && i < arg->spec->count; i++) {
        count += arg->unstable[i];
    }
    return count;
}

bool noise_may_explain_nan(const struct dataset *dataset)
{
    bool has_nan = false;
    for (size_t i = 0; dataset->workload.forgives_noise && i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        const struct comparison comparison = dataset_comparison(arg);
        for (size_t at = 0; arg->unstable && !has_nan && at < arg->spec->count; at++) {
            has_nan = arg->unstable[at] &&
                      !isfinite(element_load(arg->spec->type, comparison.got, at)) &&
                      !comparison_is_poison(&comparison, comparison.got, at);
        }
    }
    return has_nan;
}
