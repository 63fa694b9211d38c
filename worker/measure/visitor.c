#include "worker/measure/visitor.h"

#include <math.h>
#include <unistd.h>

static const double LEAST_LOAD_NS = 10e9;

static void host_reset(const struct turn *turn, enum arg_role role)
{
    dataset_reset(turn->plan->dataset, role);
}

static void host_evict(const struct turn *turn)
{
    for (size_t i = 0; i < turn->plan->dataset->workload.arg_count; i++) {
        const struct buffer *buffer = binding_buffer(turn->binding, i);
        turn->plan->runner->evict(turn->loaded, buffer->data, buffer->size);
    }
}

static double host_run(const struct turn *turn, size_t calls)
{
    return turn->plan->runner->run(turn->loaded, calls);
}

static bool host_check(const struct turn *turn, bool compare, struct error *why)
{
    return binding_check_bounds(turn->binding, turn->plan->kind == TURN_SETUP, why) &&
           (!compare || dataset_verify(turn->plan->dataset, why));
}

static const struct venue_ops host_venue = {
    .reset = host_reset,
    .evict = host_evict,
    .run = host_run,
    .check = host_check,
    .needs_no_warm_up_ns = 100e6,
};

static void prepare_buffers(const struct turn *turn)
{
    const struct dataset *dataset = turn->binding->dataset;
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        buffer_touch(binding_buffer(turn->binding, i));
        if (arg_is_output(arg->spec)) {
            buffer_set_canary(&arg->live);
        }
    }
}

static double load_limit_ns(const struct turn_plan *plan)
{
    return fmax(plan->timeout_ns, LEAST_LOAD_NS);
}

// Returns when the helper wants another turn.
static void rest(const struct turn *turn)
{
    const struct turn_plan *plan = turn->plan;
    double longest_turn_ns = load_limit_ns(plan) + 3 * plan->timeout_ns;
    turn_enter(turn, PHASE_RESTING, TURN_OWN_WORK_NS + 2 * (double)plan->peers * longest_turn_ns);
    kill(turn->pid, SIGSTOP);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
}

static void load(struct turn *turn)
{
    const struct turn_plan *plan = turn->plan;
    const struct runner_job job = {&plan->dataset->workload, plan->launch, plan->artifact,
                                   plan->dataset->libraries, turn->binding->args};
    turn_enter(turn, PHASE_LOADING, load_limit_ns(plan));
    turn->loaded = plan->runner->load(&job, &turn->slate->failure);
    if (!turn->loaded) {
        turn_fail(turn, OUTCOME_BUILD_ERROR);
    }
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
}

void visitor_serve(const struct turn_plan *plan, const struct binding *binding, struct slate *slate)
{
    struct turn turn;
    turn_begin(&turn, &host_venue, slate);
    turn.plan = plan;
    turn.binding = binding;
    prepare_buffers(&turn);
    load(&turn);
    turn_perform(&turn);
    rest(&turn);
    while (plan->kind == TURN_SAMPLE) {
        turn_sample(&turn);
        rest(&turn);
    }
    _exit(0);
}
