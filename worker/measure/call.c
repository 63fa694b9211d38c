#include "worker/measure/call.h"

#include <unistd.h>

#include "worker/gpu/gpu_session.h"

enum child_result call_once(const struct caller *caller, const struct turn_plan *plan,
                            bool is_candidate, struct call_result *out, struct error *err)
{
    const struct spawner *spawner = caller->spawner;
    struct turn_plan whole = *plan;
    whole.runner = &cpu_runner;
    whole.artifact = caller->files->open(caller->files->context, &plan->launch->artifact, err);
    if (whole.artifact < 0) {
        return CHILD_FAULT;
    }
    bool on_gpu = spawner->gpu_session && is_candidate;
    struct child child = {0};
    out->outcome.status = OUTCOME_OK;
    enum child_result result = on_gpu
                                   ? gpu_session_run_alone(spawner, &whole, &out->outcome, err)
                                   : child_run_alone(&child, spawner, &whole, &out->outcome, err);
    const struct child_state *child_state =
        on_gpu ? spawner->gpu_session->child.child_state : child.child_state;
    out->lap = result == CHILD_RESTS ? child_state->lap : (struct lap){0};
    out->float_flags = result == CHILD_RESTS ? child_state->float_flags : 0;
    child_clear(&child);
    close(whole.artifact);
    return result;
}
