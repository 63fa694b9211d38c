#include "worker/gpu/gpu_child.h"

#include <unistd.h>

#include "schema/records/elements.h"
#include "schema/wire/records.h"
#include "worker/gpu/gpu_buffers.h"
#include "worker/measure/mail.h"

enum {
    KEPT_KERNELS = 16 // Enough for a final, and for the calibration run to stay loaded.
};

struct loaded {
    struct digest launch;
    void *kernel;
};

struct gpu_child {
    struct turn turn; // First, so that the executor's operations can find the rest.
    struct gpu_buffers buffers;
    struct loaded *kept; // The most recently used is last.
    size_t kept_count;
    struct gpu_call call;
    struct gpu_arg *args;
    void **scalars;
};

static const struct gpu_child *gpu_child_of(const struct turn *turn)
{
    return (const struct gpu_child *)turn;
}

static void require(const struct turn *turn, bool ok)
{
    if (!ok) {
        turn_fail(turn, OUTCOME_CRASH);
    }
}

static void fill_scratch(const struct gpu_child *child, size_t index, unsigned char poison)
{
    const struct gpu_buffers *buffers = &child->buffers;
    const struct gpu_arg *arg = &child->args[index];
    if (arg->buffer) {
        void *contents = xcalloc(arg->size, 1);
        scratch_fill(buffers->dataset->args[index].spec, poison, contents, arg->size);
        require(&child->turn, buffers->ops->upload(buffers->gpu, arg->buffer, 0, contents,
                                                   arg->size, &child->turn.state->failure));
        free(contents);
    }
}

static void device_reset(const struct turn *turn, enum arg_role role)
{
    const struct gpu_child *child = gpu_child_of(turn);
    const struct workload *workload = &child->buffers.dataset->workload;
    require(turn, gpu_buffers_reset(&child->buffers, role, &turn->state->failure));
    for (size_t i = 0; role == ARG_INOUT && i < workload->arg_count; i++) {
        if (arg_is_filled_scratch(&workload->args[i])) {
            fill_scratch(child, i, 0);
        }
    }
}

// The helper may have given the dataset other values for a single call.
static void catch_up(const struct gpu_child *child, const unsigned char *poisons)
{
    const struct workload *workload = &child->buffers.dataset->workload;
    require(&child->turn, gpu_buffers_refresh(&child->buffers, &child->turn.state->failure));
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].role == ARG_SCRATCH && poisons[i % GPU_CHILD_POISONS]) {
            fill_scratch(child, i, poisons[i % GPU_CHILD_POISONS]);
        }
    }
}

static void device_evict(const struct turn *turn)
{
    require(turn, gpu_buffers_evict(&gpu_child_of(turn)->buffers, &turn->state->failure));
}

static double device_run(const struct turn *turn, size_t calls)
{
    const struct gpu_child *child = gpu_child_of(turn);
    double ns;
    require(turn, child->buffers.ops->run(child->buffers.gpu, turn->loaded, &child->call, calls,
                                          &ns, &turn->state->failure));
    return ns;
}

static bool device_check(const struct turn *turn, bool compare, struct error *why)
{
    return gpu_buffers_check(&gpu_child_of(turn)->buffers, compare, why);
}

static bool device_judge(const struct turn *turn, struct error *why)
{
    (void)turn;
    (void)why;
    return true;
}

static const struct executor_ops device_executor = {
    .reset = device_reset,
    .evict = device_evict,
    .run = device_run,
    .check = device_check,
    .judge = device_judge,
    .needs_no_warm_up_ns = 2e6,
};

static bool bind_arg(struct gpu_child *child, size_t index, struct arg_value value,
                     struct error *err)
{
    const struct gpu_buffers *buffers = &child->buffers;
    const struct dataset_arg *given = &buffers->dataset->args[index];
    const struct workload_arg *spec = given->spec;
    struct gpu_arg *arg = &child->args[index];
    *arg = (struct gpu_arg){spec->name, spec->memory, buffers->args[index].live, given->live.data,
                            given->live.size};
    if (spec->role == ARG_SCALAR) {
        free(child->scalars[index]);
        arg->host = child->scalars[index] = scalar_new(spec, value);
        arg->size = spec->member_count ? spec->item_size : element_infos[spec->type].size;
    } else if (spec->role == ARG_SCRATCH) {
        arg->size = (size_t)(value.integer ? value.integer : 1) * element_infos[spec->type].size;
    }
    if (spec->role == ARG_SCRATCH && spec->memory != MEMORY_LOCAL &&
        !(arg->buffer = buffers->ops->allocate(buffers->gpu, arg->size, err))) {
        err->kind = ERROR_INPUT;
        return error_wrap(err, "scratch '%s', of %zu bytes", spec->name, arg->size);
    }
    return true;
}

static bool bind(struct gpu_child *child, const struct launch *launch, struct error *err)
{
    size_t count = child->buffers.dataset->workload.arg_count;
    child->call = (struct gpu_call){launch->groups, launch->local, child->args, count};
    bool ok = (launch->value_count == count && launch->local.count > 0) ||
              error_failed(err, "a launch lacks its size, or some of its values");
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_arg(child, i, launch->values[i], err);
    }
    return ok;
}

static void unbind(struct gpu_child *child)
{
    const struct gpu_buffers *buffers = &child->buffers;
    for (size_t i = 0; i < child->call.arg_count; i++) {
        if (child->args[i].buffer && !buffers->args[i].live) {
            buffers->ops->release(buffers->gpu, child->args[i].buffer);
        }
        child->args[i].buffer = NULL;
    }
}

static void *recall(struct gpu_child *child, const struct digest *launch)
{
    for (size_t i = 0; i < child->kept_count; i++) {
        struct loaded found = child->kept[i];
        if (digest_equal(&found.launch, launch)) {
            ARRAY_REMOVE(child->kept, child->kept_count, i);
            *ARRAY_PUSH(child->kept, child->kept_count) = found;
            return found.kernel;
        }
    }
    return NULL;
}

static void keep(struct gpu_child *child, struct loaded loaded)
{
    if (child->kept_count == KEPT_KERNELS) {
        child->buffers.ops->unload(child->buffers.gpu, child->kept[0].kernel);
        ARRAY_REMOVE(child->kept, child->kept_count, 0);
    }
    *ARRAY_PUSH(child->kept, child->kept_count) = loaded;
}

// The compiler's time counts against the build's limit, and only the run's against the timeout.
static void rehearse(struct gpu_child *child)
{
    const struct gpu_buffers *buffers = &child->buffers;
    const struct turn *turn = &child->turn;
    device_reset(turn, ARG_INOUT);
    require(turn, buffers->ops->rehearse(buffers->gpu, turn->loaded, &child->call,
                                         &turn->state->failure));
    turn_enter(turn, PHASE_RUNNING, turn->plan->timeout_ns);
    device_run(turn, 0);
}

static bool load(struct gpu_child *child, struct error *err)
{
    struct turn *turn = &child->turn;
    const struct turn_plan *plan = turn->plan;
    struct digest launch = launch_digest(plan->launch);
    if ((turn->loaded = recall(child, &launch))) {
        return true;
    }
    turn_enter(turn, PHASE_BUILDING, 1e9 * plan->dataset->workload.build_timeout_s);
    if (!(turn->loaded = gpu_buffers_load(&child->buffers, plan->artifact, &child->call, err))) {
        return false;
    }
    keep(child, (struct loaded){launch, turn->loaded});
    if (child->buffers.ops->rehearse) {
        rehearse(child);
    }
    return true;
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
                                   .dataset = child->buffers.dataset,
                                   .launch = &launch,
                                   .artifact = message->fd,
                                   .rules = request.rules,
                                   .timeout_ns = request.timeout_ns};
    turn->plan = &plan;
    bool ok = record_parse(launch_record, message->body.data + sizeof request,
                           message->body.length - sizeof request, &launch, err) &&
              bind(child, &launch, err) && load(child, err);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (ok && plan.kind == TURN_REFERENCE) {
        catch_up(child, request.poisons);
    }
    if (ok && plan.kind != TURN_LOAD) {
        turn_perform(turn);
    }
    unbind(child);
    launch_clear(&launch);
    turn->plan = NULL;
    return ok;
}

static void open_device(struct gpu_child *child, const struct gpu_child_options *options)
{
    const struct workload *workload = &options->dataset->workload;
    const struct gpu_ops *ops = gpu_driver_find(workload->backend);
    struct error *err = &child->turn.state->failure;
    child->args = xcalloc(workload->arg_count, sizeof *child->args);
    child->scalars = xcalloc(workload->arg_count, sizeof *child->scalars);
    child->buffers = (struct gpu_buffers){ops, ops->open(options->unit->index, err),
                                          &options->unit->device, .dataset = options->dataset};
    require(&child->turn,
            child->buffers.gpu && gpu_buffers_fill(&child->buffers, options->screen_artifact, err));
}

void gpu_child_serve(const struct gpu_child_options *options, struct child_state *state)
{
    struct gpu_child child = {0};
    turn_begin(&child.turn, &device_executor, state);
    open_device(&child, options);
    turn_pause(&child.turn, PHASE_RESTING);
    for (struct message message; mail_receive(options->socket, &message);) {
        turn_enter(&child.turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
        bool ok = answer(&child, &message);
        close(message.fd);
        text_clear(&message.body);
        state->status = OUTCOME_BUILD_ERROR;
        turn_pause(&child.turn, ok ? PHASE_RESTING : PHASE_FAILED);
    }
    _exit(0);
}
