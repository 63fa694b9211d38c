#include "worker/measure/runner.h"

#include <unistd.h>

// What has no grids runs on the processor, whatever the back end.
enum child_result runner_call(const struct runner *runner, const struct turn_plan *plan,
                              struct call_result *out, struct error *err)
{
    struct turn_plan whole = *plan;
    whole.artifact = runner->files->open(runner->files->context, &plan->launch->artifact, err);
    if (whole.artifact < 0) {
        return CHILD_FAULT;
    }
    const struct runner_ops *ops = plan->launch->grid_count ? runner->ops : &cpu_runner;
    struct turn_result turn = {0};
    out->outcome.status = OUTCOME_OK;
    enum child_result result = ops->run(runner, &whole, &out->outcome, &turn, err);
    out->lap = turn.lap;
    out->check_ns = turn.check_ns;
    out->float_flags = turn.float_flags;
    close(whole.artifact);
    return result;
}
