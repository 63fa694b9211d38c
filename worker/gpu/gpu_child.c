#include "worker/gpu/gpu_child.h"

#include <unistd.h>

#include "schema/wire/records.h"
#include "worker/gpu/gpu_binding.h"
#include "worker/gpu/gpu_clock.h"
#include "worker/gpu/gpu_conversion.h"
#include "worker/gpu/gpu_datasets.h"
#include "worker/gpu/gpu_programs.h"
#include "worker/gpu/screen.h"
#include "worker/measure/checker.h"

static const double LEAST_LAP_NS = 500e3; // A GPU's events are good to about half a microsecond.

struct gpu_child {
    struct turn turn; // First, so that the executor's operations can find the rest.
    struct executor_ops executor;
    struct gpu gpu;
    struct gpu_datasets datasets;
    struct gpu_programs programs;
    struct gpu_clock clock;

    // Of the request in hand.
    struct gpu_buffers *buffers;
    struct gpu_binding binding;
    struct checker *checker;
};

static struct gpu_child *gpu_child_of(const struct turn *turn)
{
    return (struct gpu_child *)turn;
}

static void require(const struct turn *turn, bool ok)
{
    if (!ok) {
        turn_fail(turn, OUTCOME_CRASH);
    }
}

static void device_reset(const struct turn *turn, enum arg_role role)
{
    require(turn, gpu_binding_reset(&gpu_child_of(turn)->binding, role, &turn->state->failure));
}

static void device_evict(const struct turn *turn)
{
    require(turn, screen_evict(&gpu_child_of(turn)->gpu, &turn->state->failure));
}

static double device_run(const struct turn *turn, size_t calls)
{
    const struct gpu_child *child = gpu_child_of(turn);
    double ns;
    require(turn,
            child->gpu.ops->run(child->gpu.driver, turn->loaded, gpu_binding_calls(&child->binding),
                                calls, &ns, &turn->state->failure));
    return ns;
}

static bool device_check(const struct turn *turn, bool compare, struct error *why)
{
    const struct gpu_child *child = gpu_child_of(turn);
    return gpu_conversion_receive(&child->binding, why) &&
           gpu_buffers_check(child->buffers, compare, why) &&
           gpu_binding_fetch(&child->binding, why);
}

static bool device_judge(const struct turn *turn, struct error *why)
{
    return checker_judge(gpu_child_of(turn)->checker, turn, why);
}

static void device_fetch(const struct turn *turn)
{
    require(turn, gpu_buffers_fetch(gpu_child_of(turn)->buffers, &turn->state->failure));
}

static const struct executor_ops device_executor = {
    .reset = device_reset,
    .evict = device_evict,
    .run = device_run,
    .check = device_check,
    .judge = device_judge,
    .fetch = device_fetch,
    .needs_no_warm_up_ns = 2e6,
};

static double probe_clock(void *context)
{
    const struct gpu_child *child = context;
    double ns;
    require(&child->turn, screen_spin(&child->gpu, &ns, &child->turn.state->failure));
    return ns;
}

// Before a single call, the helper may have given the dataset other values. False if the launch's
// scratch does not fit.
static bool ready_buffers(struct gpu_child *child, struct error *err)
{
    const struct turn_plan *plan = child->turn.plan;
    struct gpu_buffers *buffers = child->buffers;
    bool compares = plan->kind != TURN_REFERENCE;
    require(&child->turn,
            buffers->args || gpu_buffers_allocate(buffers, err) ||
                (gpu_datasets_make_room(&child->datasets) && gpu_buffers_allocate(buffers, err)));
    require(&child->turn,
            (compares && buffers->is_current) || gpu_buffers_upload(buffers, compares, err));
    return gpu_binding_allocate(&child->binding, plan->launch, err) ||
           (gpu_datasets_make_room(&child->datasets) &&
            gpu_binding_allocate(&child->binding, plan->launch, err));
}

static bool fill_constants(const struct gpu_child *child, struct error *err)
{
    const struct gpu *gpu = &child->gpu;
    bool ok = true;
    for (size_t i = 0; ok && gpu->ops->fill_constant && i < gpu->suspect_count; i++) {
        const struct gpu_arg *arg = &child->binding.args[i];
        ok = (arg->memory != MEMORY_CONSTANT && arg->memory != MEMORY_GLOBAL_AND_CONSTANT) ||
             gpu->ops->fill_constant(gpu->driver, child->turn.loaded, arg, err);
    }
    return ok;
}

// The compiler's time counts against the build's limit, and only the run's against the timeout.
static void rehearse(struct gpu_child *child)
{
    const struct turn *turn = &child->turn;
    device_reset(turn, ARG_INOUT);
    require(turn,
            child->gpu.ops->rehearse(child->gpu.driver, turn->loaded,
                                     gpu_binding_calls(&child->binding), &turn->state->failure));
    turn_enter(turn, PHASE_RUNNING, turn->plan->timeout_ns);
    device_run(turn, 0);
}

static bool load(struct gpu_child *child, struct error *err)
{
    struct turn *turn = &child->turn;
    const struct turn_plan *plan = turn->plan;
    const struct gpu_program *loaded = gpu_programs_recall(&child->programs, plan->launch);
    bool rehearses = !loaded && child->gpu.unit->is_processor && child->gpu.ops->rehearse;
    if ((rehearses || plan->kind != TURN_LOAD) && !ready_buffers(child, err)) {
        return false;
    }
    turn_enter(turn, PHASE_BUILDING, 1e9 * plan->dataset->workload.build_timeout_s);
    if (!loaded && !(loaded = gpu_programs_load(&child->programs, plan->launch, plan->artifact,
                                                gpu_binding_calls(&child->binding), err))) {
        return false;
    }
    turn->loaded = loaded->program;
    child->checker = loaded->check ? checker_new(loaded->check, &child->binding.host) : NULL;
    if (rehearses) {
        rehearse(child);
    }
    return true;
}

// A race is held again if the clock was throttled by its end, but only once, since the candidate
// may itself be the cause. Finalists take turns, so it slows them alike.
static void perform(struct gpu_child *child)
{
    struct turn *turn = &child->turn;
    bool watches_clock = !child->gpu.unit->is_processor && turn->plan->kind != TURN_REFERENCE;
    if (watches_clock) {
        gpu_clock_settle(&child->clock);
    }
    turn_perform(turn);
    if (watches_clock && turn->plan->kind == TURN_RACE && gpu_clock_is_throttled(&child->clock)) {
        gpu_clock_settle(&child->clock);
        turn_perform(turn);
    }
}

// False if the candidate could not be loaded, which does the device no harm.
static bool answer(struct gpu_child *child, const struct message *message)
{
    struct turn *turn = &child->turn;
    struct error *err = &turn->state->failure;
    struct gpu_child_request request;
    struct launch launch = {0};
    memcpy(&request, message->body.data, sizeof request);
    const struct turn_plan plan = {.kind = request.kind,
                                   .dataset = child->buffers->dataset,
                                   .launch = &launch,
                                   .artifact = message->fd,
                                   .rules = request.rules,
                                   .timeout_ns = request.timeout_ns,
                                   .skips_call = request.skips_call};
    turn->plan = &plan;
    turn->state->metrics[0] = '\0';
    require(turn, record_parse(launch_record, message->body.data + sizeof request,
                               message->body.length - sizeof request, &launch, err));
    bool ok = gpu_binding_make(&child->binding, child->buffers, &launch, err) && load(child, err);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (ok && plan.kind != TURN_LOAD && (ok = fill_constants(child, err))) {
        perform(child);
    }
    checker_free(child->checker);
    child->checker = NULL;
    gpu_binding_clear(&child->binding);
    launch_clear(&launch);
    turn->plan = NULL;
    return ok;
}

static void open_device(struct gpu_child *child, const struct gpu_child_options *options)
{
    const struct workload *workload = &options->dataset->workload;
    const struct gpu_ops *ops = gpu_driver_find(workload->backend);
    struct error *err = &child->turn.state->failure;
    child->gpu = (struct gpu){ops, ops->open(options->unit->index, err), .unit = options->unit};
    child->datasets.gpu = &child->gpu;
    child->programs = (struct gpu_programs){&child->gpu, .libraries = options->dataset};
    child->clock = (struct gpu_clock){probe_clock, .context = child};
    child->executor.least_lap_ns = options->unit->is_processor ? 0 : LEAST_LAP_NS;
    require(&child->turn, child->gpu.driver && screen_load(&child->gpu, options->screen_artifact,
                                                           workload->arg_count, err));
}

void gpu_child_serve(const struct gpu_child_options *options, struct child_state *state)
{
    struct gpu_child child = {.executor = device_executor};
    turn_begin(&child.turn, &child.executor, state);
    open_device(&child, options);
    turn_pause(&child.turn, PHASE_RESTING);
    struct message dataset;
    struct message request;
    while (mail_receive(options->socket, &dataset) && mail_receive(options->socket, &request)) {
        turn_enter(&child.turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
        child.buffers = gpu_datasets_receive(&child.datasets, &dataset, &state->failure);
        require(&child.turn, child.buffers);
        bool ok = answer(&child, &request);
        close(request.fd);
        text_clear(&request.body);
        text_clear(&dataset.body);
        state->status = OUTCOME_BUILD_ERROR;
        turn_pause(&child.turn, ok ? PHASE_RESTING : PHASE_FAILED);
    }
    _exit(0);
}
