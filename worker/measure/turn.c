#include "worker/measure/turn.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "worker/measure/confine.h"

static const double PAGE_FAULT_NS = 2000;
static const double SAMPLE_LAP_NS = 300e3;
static const double REWARM_BELOW_NS = 2e6; // A shorter run feels that another had the core.

void turn_enter(const struct turn *turn, enum phase phase, double limit_ns)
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

void turn_fail(const struct turn *turn, enum outcome_status status)
{
    turn->slate->status = status;
    turn->slate->phase = PHASE_FAILED;
    _exit(1);
}

void turn_begin(struct turn *turn, const struct venue_ops *venue, struct slate *slate)
{
    *turn = (struct turn){venue, .slate = slate, .pid = getpid()};
    struct sigevent on_deadline = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    if (timer_create(CLOCK_MONOTONIC, &on_deadline, &turn->timer) != 0) {
        error_set_errno(&slate->failure, ERROR_FAILED, "set a deadline for the candidate");
        turn_fail(turn, OUTCOME_CRASH);
    }
    turn_enter(turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
    confine_record_faults(slate);
}

void turn_pause(const struct turn *turn, enum phase phase)
{
    turn_enter(turn, phase, INFINITY);
    kill(turn->pid, SIGSTOP);
}

// True if something has to be done between any two calls.
static bool calls_need_care(const struct turn *turn)
{
    const struct workload *workload = &turn->plan->dataset->workload;
    bool needs_care = workload->cold_cache;
    for (size_t i = 0; i < workload->arg_count; i++) {
        needs_care |= workload->args[i].role == ARG_INOUT;
    }
    return needs_care;
}

static void prepare_call(const struct turn *turn)
{
    if (turn->plan->kind == TURN_SETUP) {
        return;
    }
    turn->venue->reset(turn, ARG_INOUT);
    if (turn->plan->dataset->workload.cold_cache) {
        turn->venue->evict(turn);
    }
}

static void check_run(const struct turn *turn)
{
    if (getpid() != turn->pid) {
        _exit(0); // The candidate forked, and both copies returned.
    }
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    enum turn_kind kind = turn->plan->kind;
    if (!turn->venue->check(turn, kind == TURN_RACE || kind == TURN_SAMPLE,
                            &turn->slate->failure)) {
        turn_fail(turn, OUTCOME_WRONG);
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
        turn->venue->reset(turn, ARG_OUT);
    }
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    double care_ns = calls_need_care(turn) ? (double)(clock_now_ns() - start) : 0;
    read_usage(&slate->usage);
    bool to_cutoff = plan->cutoff_ns > 0 && plan->cutoff_ns < plan->timeout_ns;
    turn_enter(turn, to_cutoff ? PHASE_RUNNING_TO_CUTOFF : PHASE_RUNNING,
               to_cutoff ? plan->cutoff_ns : plan->timeout_ns);
    double ns = fmax(turn->venue->run(turn, 1), 1);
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
    bool needs_care = calls_need_care(turn);
    size_t calls = lap_next_calls(&turn->slate->lap, target_ns);
    turn->venue->reset(turn, ARG_OUT);
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    turn_enter(turn, PHASE_RUNNING, plan->timeout_ns + (calls > 1 ? 10 * target_ns : 0));
    double ns = turn->venue->run(turn, needs_care ? 1 : calls);
    for (size_t i = 1; needs_care && i < calls; i++) {
        prepare_call(turn);
        ns += turn->venue->run(turn, 1);
    }
    double wall_ns = needs_care ? (double)(clock_now_ns() - start) : ns;
    turn->slate->lap = (struct lap){calls, fmax(ns / (double)calls, LEAST_CALL_NS), wall_ns, 0};
    check_run(turn);
}

void turn_sample(const struct turn *turn)
{
    if (turn->slate->lap.call_ns < REWARM_BELOW_NS) {
        run_lap(turn, SAMPLE_LAP_NS / 3);
    }
    run_lap(turn, SAMPLE_LAP_NS);
}

void turn_perform(const struct turn *turn)
{
    const struct turn_plan *plan = turn->plan;
    struct slate *slate = turn->slate;
    run_first_lap(turn);
    if (plan->kind == TURN_SAMPLE && slate->lap.call_ns <= turn->venue->needs_no_warm_up_ns) {
        turn_sample(turn);
    }
    slate->race = (struct race){.rules = plan->rules};
    while (plan->kind == TURN_RACE && race_add(&slate->race, &slate->lap) == RACE_GOES_ON) {
        run_lap(turn, RACE_LAP_NS);
    }
}
