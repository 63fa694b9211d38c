// Runs candidates in the lasting child that has a GPU open: see gpu_child.h. It is started when it
// is needed, so one that a candidate has ended is replaced, with a new context, for the next.
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/sandbox/sandbox.h"
#include "schema/wire/records.h"
#include "worker/gpu/gpu_child.h"
#include "worker/gpu/gpu_datasets.h"
#include "worker/gpu/threads.h"
#include "worker/measure/confine.h"
#include "worker/measure/measurement.h"

struct gpu_state {
    struct child child;
    int socket;
    bool is_started;
    struct digest version; // Of the child's kernel.
    bool is_claimed;
    struct cores_claim gpu_claim;
    struct cores_claim cores_claim;
};

static void end_child(const struct runner *runner)
{
    struct gpu_state *state = runner->state;
    if (state->is_started) {
        child_clear(&state->child);
        close(state->socket);
        state->is_started = false;
    }
    spawner_kill_strays();
}

static cpu_set_t all_cpus(const struct spawner *spawner)
{
    return cores_timing_cpus(spawner->cores, SIZE_MAX);
}

// A runtime sizes its pool of threads by the CPUs that it has at the start. It also reserves far
// more address space than it uses, so it gets no limit on that.
static _Noreturn void become_gpu_child(const struct spawner *spawner,
                                       const struct gpu_child_options *options,
                                       const struct child *child)
{
    cpu_set_t cpus = all_cpus(spawner);
    sched_setaffinity(0, sizeof cpus, &cpus);
    const int own[] = {options->socket, options->screen_artifact, child->process.lifeline,
                       child->output, -1};
    size_t library_count = options->dataset->workload.library_count;
    int *kept = xcalloc(library_count + COUNT_OF(own), sizeof *kept);
    memcpy(kept, options->dataset->libraries, library_count * sizeof *kept);
    memcpy(kept + library_count, own, sizeof own);
    confine_descriptors(kept);
    free(kept);
    if (sandbox_enter(true) && confine_child(child->output, -1, INFINITY)) {
        gpu_child_serve(options, child->state);
    }
    _exit(1);
}

static bool start(const struct runner *runner, const struct dataset *dataset, struct error *err)
{
    struct gpu_state *state = runner->state;
    const struct file_source *files = runner->files;
    int screen = files->open(files->context, &dataset->workload.screen.artifact, err);
    if (screen < 0) {
        return false;
    }
    int ends[2] = {-1, -1};
    bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
                  error_errno(err, "start a process for the device");
    pid_t pid = paired ? child_fork(&state->child, err) : -1;
    if (pid == 0) {
        become_gpu_child(runner->spawner,
                         &(struct gpu_child_options){runner->unit, dataset, screen, ends[1]},
                         &state->child);
    }
    close(screen);
    close(ends[1]);
    state->socket = ends[0];
    state->is_started = true;
    struct outcome outcome = {0};
    enum child_result result = pid > 0 ? child_await(&state->child, &outcome, err) : CHILD_FAULT;
    if (result == CHILD_FAILED) {
        error_set(err, ERROR_FAILED, "open the device: %s", outcome.message);
    }
    outcome_clear(&outcome);
    return result == CHILD_RESTS;
}

static void release(struct gpu_state *state)
{
    cores_release(&state->cores_claim);
    cores_release(&state->gpu_claim);
    state->is_claimed = false;
}

// Waits until the device is ours, and with `everything` until all local compilers have paused.
static bool claim(const struct runner *runner, bool everything, struct error *err)
{
    const struct gpu_unit *unit = runner->unit;
    struct gpu_state *state = runner->state;
    state->gpu_claim = state->cores_claim = (struct cores_claim){.fd = -1};
    bool ok = (unit->is_processor ||
               spawner_claim_device(runner->spawner, unit->lock_name, &state->gpu_claim, err)) &&
              (!(everything || unit->is_processor) ||
               spawner_claim(runner->spawner, 1, true, &state->cores_claim, err));
    state->is_claimed = ok;
    if (!ok) {
        release(state);
    }
    return ok;
}

// Opening a GPU puts work on it, so it needs the claim. A processor is opened on the caller's core.
static bool ensure_started(const struct runner *runner, const struct dataset *dataset,
                           struct error *err)
{
    struct gpu_state *state = runner->state;
    if (state->is_started && state->child.process.pid) {
        return true;
    }
    end_child(runner);
    bool claims = !state->is_claimed && !runner->unit->is_processor;
    bool ok = (!claims || claim(runner, false, err)) && start(runner, dataset, err);
    if (claims) {
        release(state);
    }
    if (!ok) {
        end_child(runner);
    }
    return ok;
}

static enum child_result ask(const struct runner *runner, const struct turn_plan *plan,
                             cpu_set_t cpus, struct outcome *out, struct error *err)
{
    struct gpu_state *state = runner->state;
    if (!ensure_started(runner, plan->dataset, err)) {
        return CHILD_FAULT;
    }
    uint64_t start_ns = clock_now_ns();
    const struct gpu_child_request request = {plan->kind, plan->rules, plan->timeout_ns,
                                              plan->skips_call};
    struct text body = {0};
    text_add_bytes(&body, &request, sizeof request);
    record_write(launch_record, plan->launch, &body);
    threads_place(state->child.process.pid, &cpus,
                  runner->unit->is_processor && plan->kind != TURN_LOAD);
    child_forget_output(&state->child);
    kill(-state->child.process.pid, SIGCONT); // Long messages do not fit in the socket.
    gpu_datasets_send(state->socket, plan->dataset);
    mail_send(state->socket, MESSAGE_ORDER, body.data, body.length, plan->artifact);
    text_clear(&body);
    enum child_result result = child_await(&state->child, out, err);
    out->wall_ms += (double)(clock_now_ns() - start_ns) / 1e6;
    return result;
}

// Builds the candidate while the device is free for others, on a core that is not timing.
static enum child_result build(const struct runner *runner, struct turn_plan plan,
                               struct outcome *out, struct error *err)
{
    const struct spawner *spawner = runner->spawner;
    if (!gpu_driver_find(runner->unit->device.backend)->compiles) {
        return CHILD_RESTS;
    }
    if (!runner->unit->is_processor && !ensure_started(runner, plan.dataset, err)) {
        return CHILD_FAULT;
    }
    struct cores_claim seat = {.fd = -1, .cpus = all_cpus(spawner)};
    atomic_store(spawner->waiting, true);
    cores_claim_compiling(spawner->cores, runner->lane % cores_count(spawner->cores), NULL, &seat);
    atomic_store(spawner->waiting, false);
    plan.kind = TURN_LOAD;
    enum child_result result = ask(runner, &plan, seat.cpus, out, err);
    cores_release(&seat);
    return result;
}

// A child runs the code of one version of one kernel, and sees no other's data.
static bool begin_order(struct measurement *measurement, struct error *err)
{
    struct gpu_state *state = measurement->runner->state;
    const struct digest *version = &measurement->order->workload.version;
    if (!digest_equal(&state->version, version)) {
        end_child(measurement->runner);
        state->version = *version;
    }
    return measurement_find_dataset(measurement, err);
}

// No run is cut off, since that would cost the device's context.
static enum child_result run(const struct runner *runner, const struct turn_plan *plan,
                             struct outcome *out, struct turn_result *turn, struct error *err)
{
    struct gpu_state *state = runner->state;
    enum child_result result = build(runner, *plan, out, err);
    if (result != CHILD_RESTS) {
        return result;
    }
    if (!claim(runner, false, err)) {
        return CHILD_FAULT;
    }
    result = ask(runner, plan, all_cpus(runner->spawner), out, err);
    release(state);
    *turn = child_turn_result(&state->child, result);
    return result;
}

// All are built before the first is timed.
static bool begin_final(const struct measurement *measurement, struct final *final,
                        struct error *err)
{
    for (size_t i = 0; i < final->count; i++) {
        if (build(measurement->runner, measurement_plan(measurement, i, TURN_LOAD),
                  &measurement->report->outcomes[i], err) == CHILD_FAULT) {
            return false;
        }
    }
    return claim(measurement->runner, true, err);
}

static enum child_result sample(const struct measurement *measurement, size_t index, double *ns,
                                struct error *err)
{
    const struct runner *runner = measurement->runner;
    const struct gpu_state *state = runner->state;
    const struct turn_plan plan = measurement_plan(measurement, index, TURN_SAMPLE);
    enum child_result result =
        ask(runner, &plan, all_cpus(runner->spawner), &measurement->report->outcomes[index], err);
    *ns = child_turn_result(&state->child, result).lap.call_ns;
    return result;
}

static void end_final(const struct measurement *measurement)
{
    release(measurement->runner->state);
}

const struct runner_ops gpu_runner = {
    .state_size = sizeof(struct gpu_state),
    .begin_order = begin_order,
    .run = run,
    .begin_final = begin_final,
    .sample = sample,
    .end_final = end_final,
};
