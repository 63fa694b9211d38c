#include "worker/measure/call.h"

#include <unistd.h>

#include "worker/gpu/gpu_session.h"

enum child_result call_once(const struct caller *caller, const struct turn_plan *plan,
                            bool is_candidate, struct call_result *out, struct error *err)
{
    const struct nursery *nursery = caller->nursery;
    struct turn_plan whole = *plan;
    whole.runner = &cpu_runner;
    whole.artifact = caller->files->open(caller->files->context, &plan->launch->artifact, err);
    if (whole.artifact < 0) {
        return CHILD_FAULT;
    }
    bool on_gpu = nursery->resident && is_candidate;
    struct child child = {0};
    out->outcome.status = OUTCOME_OK;
    enum child_result result = on_gpu
                                   ? resident_run_alone(nursery, &whole, &out->outcome, err)
                                   : child_run_alone(&child, nursery, &whole, &out->outcome, err);
    const struct slate *slate = on_gpu ? nursery->resident->child.slate : child.slate;
    out->lap = result == CHILD_RESTS ? slate->lap : (struct lap){0};
    out->float_flags = result == CHILD_RESTS ? slate->float_flags : 0;
    child_clear(&child);
    close(whole.artifact);
    return result;
}
