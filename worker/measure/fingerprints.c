#include "worker/measure/fingerprints.h"

#include <math.h>

#include "base/rng.h"
#include "schema/records/elements.h"

enum {
    MOST_SAMPLES = 4096 // Of a real output.
};

static void add_buffer(uint64_t *hash, const struct buffer *buffer)
{
    *hash = rng_mix(*hash + hash_quick(buffer->data, buffer->size));
}

static double project(const struct dataset_arg *arg)
{
    size_t step = (arg->spec->count / MOST_SAMPLES) | 1;
    double sum = 0;
    double length = 0;
    for (size_t i = 0; i < arg->spec->count; i += step) {
        double value = element_load(arg->spec->type, arg->expected.data, i);
        if (isfinite(value)) {
            sum += rng_mix(i + 1) & 1 ? value : -value;
            length = hypot(length, value);
        }
    }
    return isfinite(sum / length) ? sum / length : 0;
}

// Only a set-up can give two workers different inputs.
struct fingerprint fingerprint_of_dataset(const struct dataset *dataset)
{
    struct fingerprint print = {0};
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg_is_input(arg->spec) && digest_is_set(&dataset->workload.setup.artifact)) {
            add_buffer(&print.inputs, dataset_input(arg));
        }
        bool is_inexact =
            element_infos[arg->spec->type].is_real || arg->spec->atol > 0 || arg->spec->rtol > 0;
        if (arg_is_output(arg->spec) && is_inexact) {
            print.projection += project(arg);
        } else if (arg_is_output(arg->spec)) {
            add_buffer(&print.exact, &arg->expected);
        }
    }
    print.inputs |= 1;
    return print;
}
