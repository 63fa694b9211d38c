// Runs each candidate in a fresh fork of the helper, which holds the buffers.
#include <unistd.h>

#include "base/clock.h"
#include "base/freeze.h"
#include "worker/cpu/cpu_child.h"
#include "worker/measure/confine.h"
#include "worker/measure/dataset_cache.h"
#include "worker/measure/measurement.h"

// Of a final, in which each finalist has a process of its own.
struct cpu_state {
    struct child *children;
    struct cores_claim claim;
};

static bool spawn(struct child *child, const struct spawner *spawner, const struct turn_plan *plan,
                  int lock, struct error *err)
{
    pid_t pid = child_fork(child, err);
    if (pid == 0) {
        close(spawner->private_fd);
        dataset_cache_close_others(spawner->datasets);
        if (confine_child(child->output, lock, spawner->own_data + spawner->memory_limit)) {
            cpu_child_serve(plan, &child->binding, child->state);
        }
        _exit(1);
    }
    return pid > 0;
}

// Starts the child on its first turn, and waits for the end of that turn. If `release` is set, the
// claim is the child's alone from the start. Clear `child` whatever the result.
static enum child_result start(struct child *child, const struct spawner *spawner,
                               const struct turn_plan *plan, struct cores_claim *claim,
                               bool release, struct outcome *out, struct error *err)
{
    // We move too: the child then starts where it belongs, and we sleep while it runs.
    sched_setaffinity(0, sizeof claim->cpus, &claim->cpus);
    bool bound =
        binding_make(&child->binding, plan->dataset, plan->launch, spawner->memory_limit, err);
    bool started = bound && spawn(child, spawner, plan, claim->fd, err);
    if (release) {
        cores_release(claim);
    }
    if (!bound && err->kind == ERROR_INPUT) {
        out->status = OUTCOME_CRASH;
        outcome_set_message(out, err->message);
        return CHILD_FAILED;
    }
    return started ? child_await(child, out, err) : CHILD_FAULT;
}

static enum child_result run_once(struct child *child, const struct runner *runner,
                                  const struct turn_plan *plan, struct outcome *out,
                                  struct error *err)
{
    struct cores_claim claim;
    if (!spawner_claim(runner->spawner, launch_threads(plan->launch), false, &claim, err)) {
        return CHILD_FAULT;
    }
    uint64_t start_ns = clock_now_ns();
    enum child_result result = start(child, runner->spawner, plan, &claim, true, out, err);
    child_kill(child);
    if (!runner->unit) { // Else they go when the device's child does.
        spawner_kill_strays();
    }
    out->wall_ms += child->was_frozen ? 0 : (double)(clock_now_ns() - start_ns) / 1e6;
    return result;
}

// It starts anew after a freeze. A set-up, or a turn with calls of its own, may have changed the
// inputs, and cannot.
static enum child_result run(const struct runner *runner, const struct turn_plan *plan,
                             struct outcome *out, struct turn_result *turn, struct error *err)
{
    int attempts = plan->kind == TURN_SETUP || plan->perform ? 1 : FREEZE_ATTEMPTS;
    struct child child = {0};
    enum child_result result;
    do {
        child_clear(&child);
        result = run_once(&child, runner, plan, out, err);
    } while (child.was_frozen && --attempts > 0);
    *turn = child_turn_result(&child, result);
    child_clear(&child);
    return result;
}

static bool begin_final(const struct measurement *measurement, struct final *final,
                        struct error *err)
{
    struct cpu_state *state = measurement->runner->state;
    bool ok = spawner_claim(measurement->runner->spawner, 1, true, &state->claim, err);
    state->children = ok ? xcalloc(final->count, sizeof *state->children) : NULL;
    return ok;
}

// Every finalist gets the CPUs that it would have had in a trial.
static enum child_result sample(const struct measurement *measurement, size_t index, double *ns,
                                struct error *err)
{
    const struct spawner *spawner = measurement->runner->spawner;
    struct cpu_state *state = measurement->runner->state;
    struct child *child = &state->children[index];
    struct outcome *out = &measurement->report->outcomes[index];
    uint64_t start_ns = clock_now_ns();
    enum child_result result;
    if (child->state) {
        result = child_resume(child, out, err);
    } else {
        const struct turn_plan plan = measurement_plan(measurement, index, TURN_SAMPLE);
        state->claim.cpus = cores_timing_cpus(spawner->cores, launch_threads(plan.launch));
        result = start(child, spawner, &plan, &state->claim, index + 1 == plan.peers, out, err);
    }
    out->wall_ms += (double)(clock_now_ns() - start_ns) / 1e6;
    *ns = child_turn_result(child, result).lap.call_ns;
    return result;
}

static void end_final(const struct measurement *measurement)
{
    struct cpu_state *state = measurement->runner->state;
    for (size_t i = 0; i < measurement->order->launch_count; i++) {
        child_clear(&state->children[i]);
    }
    spawner_kill_strays();
    cores_release(&state->claim);
    free(state->children);
}

const struct runner_ops cpu_runner = {
    .state_size = sizeof(struct cpu_state),
    .warm_up_ns = 5e6, // A new process takes several runs to get megabytes back into the caches.
    .begin_order = measurement_find_dataset,
    .run = run,
    .begin_final = begin_final,
    .sample = sample,
    .end_final = end_final,
};
