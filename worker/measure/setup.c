#include "worker/measure/setup.h"

static bool run(const struct dataset *dataset, const struct runner *runner, struct error *err)
{
    const struct turn_plan plan = {.kind = TURN_SETUP,
                                   .dataset = dataset,
                                   .launch = &dataset->workload.setup,
                                   .timeout_ns = workload_helper_limit_ns(&dataset->workload)};
    struct call_result result = {0};
    enum child_result ending = runner_call(runner, &plan, &result, err);
    if (ending == CHILD_FAILED) {
        error_set(err, ERROR_INPUT, "the set-up failed: %s", result.outcome.message);
    }
    outcome_clear(&result.outcome);
    return ending == CHILD_RESTS;
}

static bool has_changed(const struct dataset_arg *arg, const void *copy)
{
    return copy && memcmp(arg->live.data, copy, arg->live.size) != 0;
}

// Runs the set-up again from the inputs as they were `before`, with other values in those that it
// left alone. If it then writes anything else, all are bound together.
static bool find_bonds(struct dataset *dataset, const struct runner *runner, void **before,
                       struct error *err)
{
    size_t count = dataset->workload.arg_count;
    void **after = dataset_save(dataset, arg_is_input);
    dataset_restore(dataset, before);
    bool any_random = false;
    for (size_t i = 0; i < count; i++) {
        if (dataset->args[i].is_random) {
            dataset_draw(dataset, i, 1, dataset->args[i].live.data);
            any_random = true;
        }
    }
    bool ran = any_random && run(dataset, runner, err);
    bool are_bound = !ran;
    for (size_t i = 0; i < count; i++) {
        are_bound |= !dataset->args[i].is_random && has_changed(&dataset->args[i], after[i]);
    }
    for (size_t i = 0; i < count; i++) {
        dataset->args[i].is_random &= !are_bound;
    }
    dataset_restore(dataset, after);
    return ran || !any_random || err->kind == ERROR_INPUT;
}

bool setup_run(struct dataset *dataset, const struct runner *runner, struct error *err)
{
    if (!digest_is_set(&dataset->workload.setup.artifact)) {
        return true;
    }
    void **before = dataset_save(dataset, arg_is_input);
    if (!run(dataset, runner, err)) {
        dataset_restore(dataset, before);
        return false;
    }
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        dataset->args[i].is_random &= !has_changed(&dataset->args[i], before[i]);
    }
    return find_bonds(dataset, runner, before, err);
}
