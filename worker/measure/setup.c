#include "worker/measure/setup.h"

static bool run(const struct dataset *dataset, const struct caller *caller, struct error *err)
{
    const struct turn_plan plan = {.kind = TURN_SETUP,
                                   .dataset = dataset,
                                   .launch = &dataset->workload.setup,
                                   .timeout_ns = 1e9 * (10 * dataset->workload.timeout_s + 10)};
    struct call_result result = {0};
    enum child_result ending = call_once(caller, &plan, false, &result, err);
    if (ending == CHILD_FAILED) {
        error_set(err, ERROR_INPUT, "the set-up failed: %s", result.outcome.message);
    }
    outcome_clear(&result.outcome);
    return ending == CHILD_RESTS;
}

// For each arg, a copy of its contents, or null if it is no input.
static void **save_inputs(const struct dataset *dataset)
{
    void **copies = xcalloc(dataset->workload.arg_count, sizeof *copies);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        copies[i] = arg_is_input(arg->spec) ? xmemdup(arg->live.data, arg->live.size) : NULL;
    }
    return copies;
}

// Frees the copies.
static void restore_inputs(const struct dataset *dataset, void **copies)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct buffer *live = &dataset->args[i].live;
        if (copies[i]) {
            memcpy(live->data, copies[i], live->size);
            buffer_set_canary(live);
        }
        free(copies[i]);
    }
    free(copies);
}

static bool has_changed(const struct dataset_arg *arg, const void *copy)
{
    return copy && memcmp(arg->live.data, copy, arg->live.size) != 0;
}

// Runs the set-up again from the inputs as they were `before`, with other values in those that it
// left alone. If it then writes anything else, all are bound together.
static bool find_bonds(struct dataset *dataset, const struct caller *caller, void **before,
                       struct error *err)
{
    size_t count = dataset->workload.arg_count;
    void **after = save_inputs(dataset);
    restore_inputs(dataset, before);
    bool any_random = false;
    for (size_t i = 0; i < count; i++) {
        if (dataset->args[i].is_random) {
            dataset_draw(dataset, i, 1, dataset->args[i].live.data);
            any_random = true;
        }
    }
    bool ran = any_random && run(dataset, caller, err);
    bool are_bound = !ran;
    for (size_t i = 0; i < count; i++) {
        are_bound |= !dataset->args[i].is_random && has_changed(&dataset->args[i], after[i]);
    }
    for (size_t i = 0; i < count; i++) {
        dataset->args[i].is_random &= !are_bound;
    }
    restore_inputs(dataset, after);
    return ran || !any_random || err->kind == ERROR_INPUT;
}

bool setup_run(struct dataset *dataset, const struct caller *caller, struct error *err)
{
    if (!digest_is_set(&dataset->workload.setup.artifact)) {
        return true;
    }
    void **before = save_inputs(dataset);
    if (!run(dataset, caller, err)) {
        restore_inputs(dataset, before);
        return false;
    }
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        dataset->args[i].is_random &= !has_changed(&dataset->args[i], before[i]);
    }
    return find_bonds(dataset, caller, before, err);
}
