#include "worker/audit/sequences.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "schema/records/elements.h"
#include "worker/cpu/cpu_child.h"

enum {
    LONGER = 4,
    SWITCHES = 48,     // From one thread to the other, in mid-call.
    PERIOD_NS = 30000, // For which each runs in turn.
};

// The artifact, loaded for one set of buffers.
struct callee {
    const struct turn *turn;
    const struct binding *binding;
    const struct cpu_kernel *loaded;
    atomic_bool is_running;
    struct error refusal; // The check's, once it has refused any call's outputs.
};

static struct callee own_callee(const struct turn *turn)
{
    return (struct callee){turn, turn->binding, turn->loaded, .is_running = false};
}

// It lasts as long as the process.
static struct callee other_callee(const struct turn *turn)
{
    struct binding *binding = xcalloc(1, sizeof *binding);
    const struct launch *launch = turn->plan->other_launch;
    if (!binding_make(binding, turn->plan->other, launch, INFINITY, &turn->state->failure)) {
        turn_fail(turn, OUTCOME_CRASH);
    }
    return (struct callee){turn, binding, cpu_child_load(turn, binding, launch),
                           .is_running = false};
}

static void run(struct callee *callee)
{
    callee->is_running = true;
    cpu_kernel_run(callee->loaded, 1);
    callee->is_running = false;
    binding_receive(callee->binding, false);
}

static bool call(struct callee *callee)
{
    binding_reset(callee->binding, ARG_OUT);
    binding_reset(callee->binding, ARG_INOUT);
    run(callee);
    return dataset_verify(callee->binding->dataset, &(struct error){0}) &&
           checker_accepts(cpu_kernel_checker(callee->loaded), callee->turn->state,
                           &callee->refusal);
}

static void begin_calls(const struct turn *turn, double count)
{
    turn_enter(turn, PHASE_RUNNING, count * turn->plan->timeout_ns);
}

static void end_calls(const struct callee *callee)
{
    const struct turn *turn = callee->turn;
    if (getpid() != turn->pid) {
        _exit(0); // The candidate forked, and both copies returned.
    }
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (!binding_check_bounds(callee->binding, false, &turn->state->failure)) {
        turn_fail(turn, OUTCOME_WRONG);
    }
    if (callee->refusal.kind) {
        turn->state->failure = callee->refusal;
        turn_fail(turn, OUTCOME_WRONG);
    }
}

// Gives the real scalars their own values or, with `differ`, nearby ones.
static void set_real_scalars(const struct turn *turn, bool differ)
{
    const struct workload *workload = &turn->plan->dataset->workload;
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct workload_arg *arg = &turn->binding->specs[i];
        struct arg_value value = turn->plan->launch->values[i];
        if (arg->role == ARG_SCALAR && element_infos[arg->type].is_real) {
            value.real = !differ ? value.real : value.real != 0 ? 0.75 * value.real : 0.25;
            element_store(arg->type, turn->binding->args[i], 0, value);
        }
    }
}

void call_after_other_values(struct turn *turn)
{
    const struct dataset *dataset = turn->plan->dataset;
    size_t count = dataset->workload.arg_count;
    struct callee own = own_callee(turn);
    void **kept = xcalloc(count, sizeof *kept);
    binding_reset(turn->binding, ARG_OUT);
    binding_reset(turn->binding, ARG_INOUT);
    for (size_t i = 0; i < count; i++) {
        const struct buffer *live = &dataset->args[i].live;
        bool is_in = dataset->args[i].spec->role == ARG_IN;
        if (!dataset->args[i].is_random) {
            continue;
        }
        kept[i] = is_in ? xmemdup(live->data, live->size) : NULL;
        if (is_in && !buffer_unshare(live, &turn->state->failure)) {
            turn_fail(turn, OUTCOME_CRASH);
        }
        memcpy(live->data, dataset_input(&turn->plan->other->args[i])->data, live->size);
    }
    begin_calls(turn, 2);
    binding_send(turn->binding, ARG_IN);
    binding_send(turn->binding, ARG_INOUT);
    set_real_scalars(turn, true);
    run(&own);
    set_real_scalars(turn, false);
    dataset_restore(dataset, kept);
    binding_send(turn->binding, ARG_IN);
    call(&own);
    end_calls(&own);
}

void call_around_other_size(struct turn *turn)
{
    struct callee own = own_callee(turn);
    struct callee other = other_callee(turn);
    begin_calls(turn, 3);
    call(&own);
    call(&other);
    call(&own);
    end_calls(&own);
    end_calls(&other);
}

void call_repeatedly(struct turn *turn)
{
    unsigned effort = turn->plan->tries_longer ? LONGER : 1;
    const uint64_t SPAN_NS = 15000000;
    const unsigned LEAST_CALLS = 2;
    struct callee own = own_callee(turn);
    uint64_t end_ns = clock_now_ns() + effort * SPAN_NS;
    begin_calls(turn, effort * LEAST_CALLS + 1);
    for (unsigned calls = 1;
         call(&own) && (calls < effort * LEAST_CALLS || clock_now_ns() < end_ns); calls++) {
    }
    end_calls(&own);
}

// Two threads overlap only by luck, and on one core hardly ever. So a timer interrupts the first in
// mid-call, and puts it to sleep for the second to run.
struct interleaving {
    struct callee first;
    struct callee second;
    timer_t timer;
    clockid_t second_clock;
    atomic_uint switches;
    unsigned wanted;
    atomic_bool is_over;
};

static void set_timer(const struct interleaving *both)
{
    timer_settime(both->timer, 0, &(struct itimerspec){.it_value.tv_nsec = PERIOD_NS}, NULL);
}

static void let_second_run(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    struct interleaving *both = info->si_value.sival_ptr;
    if (both->first.is_running) {
        uint64_t before_ns = clock_read_ns(both->second_clock);
        nanosleep(&(struct timespec){.tv_nsec = PERIOD_NS}, NULL);
        both->switches += clock_read_ns(both->second_clock) != before_ns;
    }
    if (both->switches < LONGER * both->wanted && !both->is_over) {
        set_timer(both);
    }
}

static void *be_second(void *context)
{
    struct interleaving *both = context;
    while (call(&both->second) && !both->is_over && both->switches < both->wanted) {
    }
    both->is_over = true;
    return NULL;
}

static bool start_second(struct interleaving *both, pthread_t *thread)
{
    const struct sigaction action = {.sa_sigaction = let_second_run,
                                     .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = SIGRTMIN,
                             .sigev_value.sival_ptr = both,
                             ._sigev_un._tid = gettid()};
    prctl(PR_SET_TIMERSLACK, 1);
    return sigaction(SIGRTMIN, &action, NULL) == 0 &&
           timer_create(CLOCK_MONOTONIC, &event, &both->timer) == 0 &&
           pthread_create(thread, NULL, be_second, both) == 0 &&
           pthread_getcpuclockid(*thread, &both->second_clock) == 0;
}

void call_from_two_threads(struct turn *turn)
{
    unsigned effort = turn->plan->tries_longer ? LONGER : 1;
    const uint64_t LONGEST_NS = 60000000; // Of the processor's time: a call may be all but empty.
    static struct interleaving both;      // A signal may still be on its way when this returns.
    both = (struct interleaving){own_callee(turn), other_callee(turn), .wanted = effort * SWITCHES};
    uint64_t end_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) + effort * LONGEST_NS;
    pthread_t second;
    if (!start_second(&both, &second)) {
        error_set(&turn->state->failure, ERROR_FAILED,
                  "cannot start a second thread for the audit");
        turn_fail(turn, OUTCOME_CRASH);
    }
    begin_calls(turn, 4 * effort);
    set_timer(&both);
    while (call(&both.first) && !both.is_over && both.switches < both.wanted &&
           clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) < end_ns) {
    }
    both.is_over = true;
    pthread_join(second, NULL);
    end_calls(&both.first);
    end_calls(&both.second);
}
