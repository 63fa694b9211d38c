#include "worker/measure/turn.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "worker/measure/confine.h"

static const double PAGE_FAULT_NS = 2000;
static const double SAMPLE_LAP_NS = 300e3;
static const double DRAWN_LAP_NS = 100e3;
static const double LEAST_CALL_NS = 0.1;
static const double REWARM_BELOW_NS = 2e6; // A shorter run feels that another had the core.

void turn_enter(const struct turn *turn, enum phase phase, double limit_ns)
{
    struct child_state *state = turn->state;
    state->phase_start_ns = clock_now_ns();
    state->deadline_ns = state->phase_start_ns + (uint64_t)fmin(limit_ns, 1e18);
    state->phase = phase;
    const struct itimerspec when = {
        .it_value = {(time_t)(state->deadline_ns / 1000000000),
                     (long)(state->deadline_ns % 1000000000)},
    };
    timer_settime(turn->timer, TIMER_ABSTIME, &when, NULL);
}

void turn_fail(const struct turn *turn, enum outcome_status status)
{
    turn->state->status = status;
    turn->state->phase = PHASE_FAILED;
    _exit(1);
}

void turn_begin(struct turn *turn, const struct executor_ops *executor, struct child_state *state)
{
    *turn = (struct turn){executor, .state = state, .pid = getpid()};
    struct sigevent on_deadline = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    if (timer_create(CLOCK_MONOTONIC, &on_deadline, &turn->timer) != 0) {
        error_set_errno(&state->failure, ERROR_FAILED, "set a deadline for the candidate");
        turn_fail(turn, OUTCOME_CRASH);
    }
    turn_enter(turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
    confine_record_faults(state);
}

void turn_note_metric(struct child_state *state, const char *name, double value)
{
    char *metrics = *state->metrics ? xstrdup(state->metrics) : NULL;
    metrics_set(&metrics, name, value);
    if (strlen(metrics) < sizeof state->metrics) {
        memcpy(state->metrics, metrics, strlen(metrics) + 1);
    }
    free(metrics);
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
        needs_care |=
            workload->args[i].role == ARG_INOUT || arg_is_filled_scratch(&workload->args[i]);
    }
    return needs_care;
}

static void prepare_call(const struct turn *turn)
{
    if (turn->plan->kind == TURN_SETUP) {
        return;
    }
    turn->executor->reset(turn, ARG_INOUT);
    if (turn->plan->dataset->workload.cold_cache) {
        turn->executor->evict(turn);
    }
}

static void check_bounds(const struct turn *turn, bool outputs_too)
{
    if (getpid() != turn->pid) {
        _exit(0); // The candidate forked, and both copies returned.
    }
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (!turn->executor->check(turn, outputs_too, &turn->state->failure)) {
        turn_fail(turn, OUTCOME_WRONG);
    }
}

static void note_error(const struct turn *turn)
{
    if (turn->executor->fetch) {
        turn->executor->fetch(turn);
    }
    double error = dataset_error(turn->plan->dataset);
    if (isfinite(error)) {
        turn_note_metric(turn->state, "error", error);
    }
}

// The check comes last, so that it may report an error of its own.
static void check_run(const struct turn *turn, bool is_first)
{
    bool compares = turn->plan->kind == TURN_RACE || turn->plan->kind == TURN_SAMPLE;
    check_bounds(turn, compares);
    if (compares && is_first && !*turn->state->metrics) {
        note_error(turn);
    }
    if (!turn->executor->judge(turn, &turn->state->failure)) {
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
    struct child_state *state = turn->state;
    if (plan->kind != TURN_SETUP) {
        turn->executor->reset(turn, ARG_OUT);
    }
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    double care_ns = calls_need_care(turn) ? (double)(clock_now_ns() - start) : 0;
    read_usage(&state->usage);
    bool to_cutoff = plan->cutoff_ns > 0 && plan->cutoff_ns < plan->timeout_ns;
    turn_enter(turn, to_cutoff ? PHASE_RUNNING_TO_CUTOFF : PHASE_RUNNING,
               to_cutoff ? plan->cutoff_ns : plan->timeout_ns);
    double ns = fmax(turn->executor->run(turn, plan->skips_call ? 0 : 1), 1);
    struct rusage after;
    read_usage(&after);
    bool slept = after.ru_nvcsw != state->usage.ru_nvcsw;
    state->lap =
        (struct lap){1, ns, care_ns + ns, turn_excuse_ns(&state->usage, &after, ns, slept)};
    check_run(turn, true);
}

static void run_verified_lap(const struct turn *turn, double target_ns)
{
    const struct turn_plan *plan = turn->plan;
    bool needs_care = calls_need_care(turn);
    target_ns = fmax(target_ns, turn->executor->least_lap_ns);
    size_t calls = lap_next_calls(&turn->state->lap, target_ns);
    turn->executor->reset(turn, ARG_OUT);
    uint64_t start = clock_now_ns();
    prepare_call(turn);
    turn_enter(turn, PHASE_RUNNING, plan->timeout_ns + (calls > 1 ? 10 * target_ns : 0));
    double ns = turn->executor->run(turn, needs_care ? 1 : calls);
    for (size_t i = 1; needs_care && i < calls; i++) {
        prepare_call(turn);
        ns += turn->executor->run(turn, 1);
    }
    double wall_ns = needs_care ? (double)(clock_now_ns() - start) : ns;
    turn->state->lap = (struct lap){calls, fmax(ns / (double)calls, LEAST_CALL_NS), wall_ns, 0};
    check_run(turn, false);
}

// Draws the inputs before each call: new ones if `are_new`, else the verified ones over again.
// Nothing says what the outputs should be, so only the buffers' bounds are checked.
static struct lap run_drawn_lap(struct turn *turn, double target_ns, bool are_new)
{
    const struct turn_plan *plan = turn->plan;
    struct lap lap = {0};
    double ns = 0;
    uint64_t start = clock_now_ns();
    turn_enter(turn, PHASE_RUNNING, 2 * plan->timeout_ns + 10 * target_ns);
    do {
        turn->executor->rotate(turn, are_new ? ++turn->rotation.set : 0);
        if (plan->dataset->workload.cold_cache) {
            turn->executor->evict(turn);
        }
        ns += turn->executor->run(turn, 1);
        lap.calls++;
        lap.wall_ns = (double)(clock_now_ns() - start);
    } while (lap.wall_ns < target_ns);
    lap.call_ns = fmax(ns / (double)lap.calls, LEAST_CALL_NS);
    check_bounds(turn, false);
    return lap;
}

static void run_lap(struct turn *turn, double target_ns)
{
    if (turn->state->time_varies) {
        turn->state->lap = run_drawn_lap(turn, fmax(target_ns, DRAWN_LAP_NS), true);
    } else {
        run_verified_lap(turn, target_ns);
    }
}

static double quickest_drawn_ns(struct turn *turn, bool are_new)
{
    double quickest_ns = INFINITY;
    for (int i = 0; i < ROTATION_LAPS; i++) {
        quickest_ns = fmin(quickest_ns, run_drawn_lap(turn, DRAWN_LAP_NS, are_new).call_ns);
    }
    return quickest_ns;
}

// Drawing inputs disturbs the caches, so new ones are compared with the old ones drawn again.
static bool time_varies(struct turn *turn, double first_ns, double steady_ns)
{
    if (!turn->executor->rotate ||
        !rotation_begin(&turn->rotation, turn->plan->dataset, first_ns, steady_ns)) {
        return false;
    }
    bool varies = rotation_differs(run_drawn_lap(turn, DRAWN_LAP_NS, true).call_ns, steady_ns);
    for (int i = 0; varies && i < ROTATION_CONFIRMATIONS; i++) {
        double learnt_ns = quickest_drawn_ns(turn, false);
        varies = rotation_differs(quickest_drawn_ns(turn, true), learnt_ns);
    }
    if (!varies && turn->plan->kind == TURN_SAMPLE) {
        turn->executor->rotate(turn, 0);
    }
    return varies;
}

void turn_sample(struct turn *turn)
{
    // Finalists get equal inputs in each round.
    turn->rotation.set = ++turn->rotation.round << 32;
    if (turn->state->lap.call_ns < REWARM_BELOW_NS) {
        run_lap(turn, SAMPLE_LAP_NS / 3);
    }
    turn->rotation.set = turn->rotation.round << 32 | 1U << 31;
    run_lap(turn, SAMPLE_LAP_NS);
}

static void take_first_sample(struct turn *turn)
{
    struct child_state *state = turn->state;
    double first_ns = state->lap.call_ns;
    if (first_ns > turn->executor->needs_no_warm_up_ns) {
        return;
    }
    turn_sample(turn);
    state->time_varies = time_varies(turn, first_ns, state->lap.call_ns);
    if (state->time_varies) {
        turn_sample(turn);
    }
}

static void run_race(struct turn *turn)
{
    struct child_state *state = turn->state;
    while (race_add(&state->race, &state->lap) == RACE_GOES_ON) {
        run_lap(turn, RACE_LAP_NS);
    }
}

// Inputs that it has not learnt only slow a candidate, so one that is behind is spared them.
static void race_to_verdict(struct turn *turn)
{
    struct child_state *state = turn->state;
    struct race *race = &state->race;
    *race = (struct race){.rules = turn->plan->rules};
    run_race(turn);
    bool matters =
        turn->plan->dataset->time_varies ? race->verdict == RACE_TIMED : race_may_lead(race);
    state->time_varies = matters && time_varies(turn, race->first_ns, race_quickest_ns(race));
    if (state->time_varies) {
        race_restart(race);
        run_lap(turn, RACE_LAP_NS);
        run_race(turn);
    }
}

void turn_perform(struct turn *turn)
{
    run_first_lap(turn);
    if (turn->plan->kind == TURN_SAMPLE) {
        take_first_sample(turn);
    } else if (turn->plan->kind == TURN_RACE) {
        race_to_verdict(turn);
    }
}
