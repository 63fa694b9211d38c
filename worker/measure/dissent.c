#include "worker/measure/dissent.h"

#include "worker/measure/memory.h"

static bool gives_another_answer(const struct dataset *dataset)
{
    size_t wrong = 0;
    size_t unwritten = 0;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        if (arg_is_output(dataset->args[i].spec)) {
            struct comparison comparison = dataset_comparison(&dataset->args[i]);
            struct mismatch mismatch = compare_output(&comparison);
            wrong += mismatch.count;
            unwritten += mismatch.unwritten;
        }
    }
    return wrong > 2 * unwritten;
}

static bool agrees_with(const struct dataset *dataset, size_t slot)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (!arg_is_output(arg->spec)) {
            continue;
        }
        // The tolerance was chosen for the reference's magnitudes, which may be nothing like these.
        struct comparison comparison = dataset_comparison(arg);
        comparison.expected = arg->wrong[slot].data;
        comparison.tolerance = tolerance_choose(arg->spec, comparison.expected, &dataset->inputs);
        if (compare_output(&comparison).count > 0) {
            return false;
        }
    }
    return true;
}

static bool copy_output(struct dataset_arg *arg, size_t slot)
{
    struct buffer *copy = &arg->wrong[slot];
    if (!copy->data) {
        if ((double)arg->live.size > memory_available() / 4 ||
            !buffer_map(copy, arg->live.size, (struct placement){0}, &(struct error){0})) {
            buffer_unmap(copy);
            return false;
        }
        buffer_set_inherited(copy, false);
    }
    memcpy(copy->data, arg->live.data, copy->size);
    return true;
}

static void remember(struct dataset *dataset, const struct digest *launch)
{
    size_t slot = dataset->wrong_count++ % DATASET_KEPT_WRONG;
    bool copied = true;
    for (size_t i = 0; copied && i < dataset->workload.arg_count; i++) {
        copied = !arg_is_output(dataset->args[i].spec) || copy_output(&dataset->args[i], slot);
    }
    dataset->wrong_launches[slot] = copied ? *launch : (struct digest){0};
}

bool dissent_record(struct dataset *dataset, const struct launch *launch)
{
    if (!gives_another_answer(dataset)) {
        return false;
    }
    struct digest id = launch_digest(launch);
    for (size_t slot = 0; slot < DATASET_KEPT_WRONG; slot++) {
        const struct digest *earlier = &dataset->wrong_launches[slot];
        if (digest_is_set(earlier) && !digest_equal(earlier, &id) && agrees_with(dataset, slot)) {
            return true;
        }
    }
    remember(dataset, &id);
    return false;
}
