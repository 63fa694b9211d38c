// Judges what a run has left in a dataset.
#include <math.h>

#include "worker/measure/dataset.h"

struct comparison dataset_comparison(const struct dataset_arg *arg)
{
    return (struct comparison){arg->spec,          arg->tolerance,  arg->live.data,
                               arg->expected.data, arg->start.data, arg->unstable};
}

bool dataset_verify(const struct dataset *dataset, struct error *why)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        if (!arg_is_output(dataset->args[i].spec)) {
            continue;
        }
        struct comparison comparison = dataset_comparison(&dataset->args[i]);
        struct mismatch mismatch = compare_output(&comparison);
        if (mismatch.count > 0) {
            mismatch_describe(&comparison, &mismatch, why);
            return false;
        }
    }
    return true;
}

double dataset_error(const struct dataset *dataset)
{
    bool has_reference = digest_is_set(&dataset->workload.reference.artifact);
    double worst = NAN;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg_is_output(arg->spec) && (has_reference || !arg->spec->left_to_check)) {
            const struct comparison comparison = dataset_comparison(arg);
            worst = fmax(worst, comparison_error(&comparison));
        }
    }
    return worst;
}

void arg_describe_access(const struct workload_arg *arg, size_t buffer_size, intptr_t offset,
                         const char *verb, struct error *why)
{
    size_t size = element_infos[arg->type].size;
    double element = floor((double)offset / (double)size);
    if (offset >= 0 && (size_t)offset < buffer_size) {
        error_set(why, ERROR_INPUT,
                  "it wrote to its input '%s', at index %.0f; if it is meant to, give that arg "
                  "\"role\": \"inout\"",
                  arg->name, element);
    } else {
        error_set(why, ERROR_INPUT,
                  "it %s out of bounds of '%s', at index %.0f of %zu elements; check the kernel's "
                  "limits against that arg's \"size\"",
                  verb, arg->name, element, buffer_size / size);
    }
}
