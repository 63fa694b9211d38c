#include "worker/measure/turn.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "worker/measure/confine.h"

static const double OWN_WORK_NS = 120e9; // Enough to go through any buffers that fit in memory.
static const double LEAST_LOAD_NS = 10e9;
static const double PAGE_FAULT_NS = 2000;
static const double SAMPLE_LAP_NS = 300e3;
static const double REWARM_BELOW_NS = 2e6; // A shorter run feels that another had the core.

struct turn {
    const struct turn_plan *plan;
    const struct binding *binding;
    struct slate *slate;
    void *loaded;
    timer_t timer;
    pid_t pid;
    bool calls_need_care; // Something has to be done between any two calls.
};

static void enter(const struct turn *turn, enum phase phase, double limit_ns)
{
    struct slate *slate = turn->slate;
    slate->phase_start_ns = clock_now_ns();
    slate->deadline_ns = slate->phase_start_ns + (uint64_t)fmin(limit_ns, 1e18);
    slate->phase = phase;
    const struct itimerspec when = {
        .it_value = {(time_t)(slate->deadline_ns / 1000000000),
                     (long)(slate->deadline_ns % 1000000000)},
    };
    timer_settime(turn->timer, TIMER_ABSTIME, &when, NULL);
}

// For a failure that is already in the slate.
static _Noreturn void fail(const struct turn *turn, enum outcome_status status)
{
    turn->slate->status = status;
    turn->slate->phase = PHASE_FAILED;
    _exit(1);
}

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

static void prepare_call(const struct turn *turn)
{
    const struct dataset *dataset = turn->binding->dataset;
    if (turn->plan->kind == TURN_SETUP) {
        return;
    }
    dataset_reset(dataset, ARG_INOUT);
    for (size_t i = 0; dataset->workload.cold_cache && i < dataset->workload.arg_count; i++) {
        const struct buffer *buffer = binding_buffer(turn->binding, i);
        turn->plan->runner->evict(turn->loaded, buffer->data, buffer->size);
    }
}

static void check_run(const struct turn *turn)
{
    if (getpid() != turn->pid) {
        _exit(0); // The candidate forked, and both copies returned.
    }
    enter(turn, PHASE_CHECKING, OWN_WORK_NS);
    enum turn_kind kind = turn->plan->kind;
    struct error *why = &turn->slate->failure;
    if (!binding_check_bounds(turn->binding, kind == TURN_SETUP, why) ||
        ((kind == TURN_RACE || kind == TURN_SAMPLE) &&
         !dataset_verify(turn->binding->dataset, why))) {
        fail(turn, OUTCOME_WRONG);
    }
}

static double cpu_ns(const struct rusage *usage)
{
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1e9 +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1e3;
}

double turn_excuse_ns(const struct rusage *before, const struct rusage *after, double run_ns,
                      bool slept)
{
    double absent_ns = slept ? 0 : fmax(0, run_ns - (cpu_ns(after) - cpu_ns(before)));
    return absent_ns + PAGE_FAULT_NS * (double)(after->ru_minflt - before->ru_minflt);
}

static void read_usage(struct rusage *usage)
{
    clock_read_ns(CLOCK_PROCESS_CPUTIME_ID); // Makes Linux bring the times up to date.
    getrusage(RUSAGE_SELF, usage);
}

static void run_first_lap(const struct turn *turn)
{
    const struct turn_plan *plan = turn->plan;
    struct slate *slate = turn->slate;
    if (plan->kind != TURN_SETUP) {
        dataset_reset(plan->dataset, ARG_OUT);
    }
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    double care_ns = turn->calls_need_care ? (double)(clock_now_ns() - start) : 0;
    read_usage(&slate->usage);
    bool to_cutoff = plan->cutoff_ns > 0 && plan->cutoff_ns < plan->timeout_ns;
    enter(turn, to_cutoff ? PHASE_RUNNING_TO_CUTOFF : PHASE_RUNNING,
          to_cutoff ? plan->cutoff_ns : plan->timeout_ns);
    double ns = fmax(plan->runner->run(turn->loaded, 1), 1);
    struct rusage after;
    read_usage(&after);
    bool slept = after.ru_nvcsw != slate->usage.ru_nvcsw;
    slate->lap =
        (struct lap){1, ns, care_ns + ns, turn_excuse_ns(&slate->usage, &after, ns, slept)};
    check_run(turn);
}

static void run_lap(const struct turn *turn, double target_ns)
{
    const double LEAST_CALL_NS = 0.1;
    const struct turn_plan *plan = turn->plan;
    size_t calls = lap_next_calls(&turn->slate->lap, target_ns);
    dataset_reset(plan->dataset, ARG_OUT);
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    enter(turn, PHASE_RUNNING, plan->timeout_ns + (calls > 1 ? 10 * target_ns : 0));
    double ns = plan->runner->run(turn->loaded, turn->calls_need_care ? 1 : calls);
    for (size_t i = 1; turn->calls_need_care && i < calls; i++) {
        prepare_call(turn);
        ns += plan->runner->run(turn->loaded, 1);
    }
    double wall_ns = turn->calls_need_care ? (double)(clock_now_ns() - start) : ns;
    turn->slate->lap = (struct lap){calls, fmax(ns / (double)calls, LEAST_CALL_NS), wall_ns, 0};
    check_run(turn);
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
    enter(turn, PHASE_RESTING, OWN_WORK_NS + 2 * (double)plan->peers * longest_turn_ns);
    kill(turn->pid, SIGSTOP);
    enter(turn, PHASE_CHECKING, OWN_WORK_NS);
}

static _Noreturn void take_samples(const struct turn *turn)
{
    const double NEEDS_NO_WARM_UP_NS = 100e6;
    const struct lap *lap = &turn->slate->lap;
    if (lap->call_ns > NEEDS_NO_WARM_UP_NS) {
        rest(turn);
    }
    for (;;) {
        if (lap->call_ns < REWARM_BELOW_NS) {
            run_lap(turn, SAMPLE_LAP_NS / 3);
        }
        run_lap(turn, SAMPLE_LAP_NS);
        rest(turn);
    }
}

static void load(struct turn *turn)
{
    const struct turn_plan *plan = turn->plan;
    const struct workload *workload = &plan->dataset->workload;
    turn->calls_need_care = workload->cold_cache;
    for (size_t i = 0; i < workload->arg_count; i++) {
        turn->calls_need_care |= workload->args[i].role == ARG_INOUT;
    }
    const struct runner_job job = {workload, plan->launch, plan->artifact, plan->dataset->libraries,
                                   turn->binding->args};
    enter(turn, PHASE_LOADING, load_limit_ns(plan));
    turn->loaded = plan->runner->load(&job, &turn->slate->failure);
    if (!turn->loaded) {
        fail(turn, OUTCOME_BUILD_ERROR);
    }
    enter(turn, PHASE_CHECKING, OWN_WORK_NS);
}

void turn_take(const struct turn_plan *plan, const struct binding *binding, struct slate *slate)
{
    struct turn turn = {plan, binding, slate, .pid = getpid()};
    struct sigevent on_deadline = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    if (timer_create(CLOCK_MONOTONIC, &on_deadline, &turn.timer) != 0) {
        error_set_errno(&slate->failure, ERROR_FAILED, "set a deadline for the candidate");
        fail(&turn, OUTCOME_CRASH);
    }
    enter(&turn, PHASE_PREPARING, OWN_WORK_NS);
    confine_record_faults(slate);
    prepare_buffers(&turn);
    load(&turn);
    run_first_lap(&turn);
    if (plan->kind == TURN_SAMPLE) {
        take_samples(&turn);
    }
    slate->race.rules = plan->rules;
    while (plan->kind == TURN_RACE && race_add(&slate->race, &slate->lap) == RACE_GOES_ON) {
        run_lap(&turn, RACE_LAP_NS);
    }
    rest(&turn);
    _exit(0);
}
