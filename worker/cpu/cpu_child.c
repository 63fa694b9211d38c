#include "worker/cpu/cpu_child.h"

#include <math.h>
#include <sched.h>
#include <unistd.h>

#include "base/clock.h"

static const double LEAST_LOAD_NS = 10e9;
static const double SELDOM_PREEMPTED_NS = 50e3; // Of such short calls, some laps are undisturbed.

static void host_reset(const struct turn *turn, enum arg_role role)
{
    binding_reset(turn->binding, role);
}

static void host_evict(const struct turn *turn)
{
    for (size_t i = 0; i < turn->plan->dataset->workload.arg_count; i++) {
        cpu_kernel_evict(turn->loaded, binding_buffer(turn->binding, i));
    }
}

// Calls that were preempted can count as the processor time that they used. Those that also waited
// may have had threads of their own on every core.
static double host_run(const struct turn *turn, size_t calls)
{
    double last_ns = turn->state->lap.call_ns;
    if (!turn->plan->rules.discounts_load || (last_ns > 0 && last_ns < SELDOM_PREEMPTED_NS)) {
        return cpu_kernel_run(turn->loaded, calls);
    }
    struct rusage before;
    struct rusage after;
    getrusage(RUSAGE_SELF, &before);
    uint64_t start_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    double ns = cpu_kernel_run(turn->loaded, calls);
    double used_ns = (double)(clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns);
    getrusage(RUSAGE_SELF, &after);
    cpu_set_t cores;
    if (after.ru_nvcsw != before.ru_nvcsw && sched_getaffinity(0, sizeof cores, &cores) == 0) {
        used_ns /= CPU_COUNT(&cores);
    }
    return after.ru_nivcsw != before.ru_nivcsw ? fmin(ns, used_ns) : ns;
}

static bool host_check(const struct turn *turn, bool compare, struct error *why)
{
    binding_receive(turn->binding, turn->plan->kind == TURN_SETUP);
    return binding_check_bounds(turn->binding, turn->plan->kind == TURN_SETUP, why) &&
           (!compare || dataset_verify(turn->plan->dataset, why));
}

static bool host_judge(const struct turn *turn, struct error *why)
{
    return checker_judge(cpu_kernel_checker(turn->loaded), turn, why);
}

static void host_rotate(struct turn *turn, uint64_t set)
{
    binding_reset(turn->binding, ARG_INOUT);
    if (!rotation_draw(&turn->rotation, turn->plan->dataset, set, &turn->state->failure)) {
        turn_fail(turn, OUTCOME_CRASH);
    }
    binding_send(turn->binding, ARG_IN);
    binding_send(turn->binding, ARG_INOUT);
}

static const struct executor_ops host_executor = {
    .reset = host_reset,
    .evict = host_evict,
    .run = host_run,
    .check = host_check,
    .judge = host_judge,
    .rotate = host_rotate,
    .needs_no_warm_up_ns = 100e6,
};

static void prepare_buffers(const struct binding *binding, bool is_setup)
{
    const struct dataset *dataset = binding->dataset;
    if (!is_setup) {
        dataset_seal(dataset);
    }
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        buffer_touch(binding_buffer(binding, i));
        if (arg->spec->role == ARG_IN && !is_setup) {
            buffer_seal(&binding->own[i]);
        }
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

struct cpu_kernel *cpu_child_load(const struct turn *turn, const struct binding *binding,
                                  const struct launch *launch)
{
    const struct turn_plan *plan = turn->plan;
    prepare_buffers(binding, plan->kind == TURN_SETUP);
    turn_enter(turn, PHASE_LOADING, load_limit_ns(plan));
    struct cpu_kernel *loaded = cpu_kernel_load(turn, binding, launch, &turn->state->failure);
    if (!loaded) {
        turn_fail(turn, OUTCOME_BUILD_ERROR);
    }
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    return loaded;
}

void cpu_child_serve(const struct turn_plan *plan, const struct binding *binding,
                     struct child_state *state)
{
    struct turn turn;
    turn_begin(&turn, &host_executor, state);
    turn.plan = plan;
    turn.binding = binding;
    turn.loaded = cpu_child_load(&turn, binding, plan->launch);
    (plan->perform ? plan->perform : turn_perform)(&turn);
    rest(&turn);
    while (plan->kind == TURN_SAMPLE) {
        turn_sample(&turn);
        rest(&turn);
    }
    _exit(0);
}
