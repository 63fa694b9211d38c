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
    struct gpu_buffers gpu_buffers;
    struct loaded *kept; // The most recently used is last.
    size_t kept_count;
    struct gpu_call call;
    struct gpu_arg *args;
    union scalar *scalars;
};

static const struct gpu_child *gpu_child_of(const struct turn *turn)
{
    return (const struct gpu_child *)turn;
}

static void insist(const struct turn *turn, bool ok)
{
    if (!ok) {
        turn_fail(turn, OUTCOME_CRASH);
    }
}

static void fill_scratch(const struct gpu_child *gpu_child, size_t index, unsigned char poison)
{
    const struct gpu_buffers *gpu_buffers = &gpu_child->gpu_buffers;
    const struct gpu_arg *arg = &gpu_child->args[index];
    if (arg->buffer) {
        void *contents = xcalloc(arg->size, 1);
        scratch_fill(gpu_buffers->dataset->args[index].spec, poison, contents, arg->size);
        insist(&gpu_child->turn,
               gpu_buffers->ops->upload(gpu_buffers->gpu, arg->buffer, 0, contents, arg->size,
                                        &gpu_child->turn.child_state->failure));
        free(contents);
    }
}

static void device_reset(const struct turn *turn, enum arg_role role)
{
    const struct gpu_child *gpu_child = gpu_child_of(turn);
    const struct workload *workload = &gpu_child->gpu_buffers.dataset->workload;
    insist(turn, gpu_buffers_reset(&gpu_child->gpu_buffers, role, &turn->child_state->failure));
    for (size_t i = 0; role == ARG_INOUT && i < workload->arg_count; i++) {
        if (arg_is_filled_scratch(&workload->args[i])) {
            fill_scratch(gpu_child, i, 0);
        }
    }
}

// The helper may have given the dataset other values for a single call.
static void catch_up(const struct gpu_child *gpu_child, const unsigned char *poisons)
{
    const struct workload *workload = &gpu_child->gpu_buffers.dataset->workload;
    insist(&gpu_child->turn,
           gpu_buffers_refresh(&gpu_child->gpu_buffers, &gpu_child->turn.child_state->failure));
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].role == ARG_SCRATCH && poisons[i % GPU_CHILD_POISONS]) {
            fill_scratch(gpu_child, i, poisons[i % GPU_CHILD_POISONS]);
        }
    }
}

static void device_evict(const struct turn *turn)
{
    insist(turn, gpu_buffers_evict(&gpu_child_of(turn)->gpu_buffers, &turn->child_state->failure));
}

static double device_run(const struct turn *turn, size_t calls)
{
    const struct gpu_child *gpu_child = gpu_child_of(turn);
    double ns;
    insist(turn, gpu_child->gpu_buffers.ops->run(gpu_child->gpu_buffers.gpu, turn->loaded,
                                                 &gpu_child->call, calls, &ns,
                                                 &turn->child_state->failure));
    return ns;
}

static bool device_check(const struct turn *turn, bool compare, struct error *why)
{
    return gpu_buffers_check(&gpu_child_of(turn)->gpu_buffers, compare, why);
}

static const struct executor_ops device_executor = {
    .reset = device_reset,
    .evict = device_evict,
    .run = device_run,
    .check = device_check,
    .needs_no_warm_up_ns = 2e6,
};

static bool bind_arg(struct gpu_child *gpu_child, size_t index, struct arg_value value,
                     struct error *err)
{
    const struct gpu_buffers *gpu_buffers = &gpu_child->gpu_buffers;
    const struct dataset_arg *given = &gpu_buffers->dataset->args[index];
    const struct workload_arg *spec = given->spec;
    struct gpu_arg *arg = &gpu_child->args[index];
    *arg = (struct gpu_arg){spec->name, spec->memory, gpu_buffers->args[index].live,
                            given->live.data, given->live.size};
    if (spec->role == ARG_SCALAR) {
        element_store(spec->type, &gpu_child->scalars[index], 0, value);
        arg->host = &gpu_child->scalars[index];
        arg->size = element_infos[spec->type].size;
    } else if (spec->role == ARG_SCRATCH) {
        arg->size = (size_t)(value.integer ? value.integer : 1) * element_infos[spec->type].size;
    }
    if (spec->role == ARG_SCRATCH && spec->memory != MEMORY_LOCAL &&
        !(arg->buffer = gpu_buffers->ops->allocate(gpu_buffers->gpu, arg->size, err))) {
        err->kind = ERROR_INPUT;
        return error_wrap(err, "scratch '%s', of %zu bytes", spec->name, arg->size);
    }
    return true;
}

static bool bind(struct gpu_child *gpu_child, const struct launch *launch, struct error *err)
{
    size_t count = gpu_child->gpu_buffers.dataset->workload.arg_count;
    gpu_child->call = (struct gpu_call){launch->groups, launch->local, gpu_child->args, count};
    bool ok = (launch->value_count == count && launch->local.count > 0) ||
              error_failed(err, "a launch lacks its size, or some of its values");
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_arg(gpu_child, i, launch->values[i], err);
    }
    return ok;
}

static void unbind(struct gpu_child *gpu_child)
{
    const struct gpu_buffers *gpu_buffers = &gpu_child->gpu_buffers;
    for (size_t i = 0; i < gpu_child->call.arg_count; i++) {
        if (gpu_child->args[i].buffer && !gpu_buffers->args[i].live) {
            gpu_buffers->ops->release(gpu_buffers->gpu, gpu_child->args[i].buffer);
        }
        gpu_child->args[i].buffer = NULL;
    }
}

static void *recall(struct gpu_child *gpu_child, const struct digest *launch)
{
    for (size_t i = 0; i < gpu_child->kept_count; i++) {
        struct loaded found = gpu_child->kept[i];
        if (digest_equal(&found.launch, launch)) {
            ARRAY_REMOVE(gpu_child->kept, gpu_child->kept_count, i);
            *ARRAY_PUSH(gpu_child->kept, gpu_child->kept_count) = found;
            return found.kernel;
        }
    }
    return NULL;
}

static void keep(struct gpu_child *gpu_child, struct loaded loaded)
{
    if (gpu_child->kept_count == KEPT_KERNELS) {
        gpu_child->gpu_buffers.ops->unload(gpu_child->gpu_buffers.gpu, gpu_child->kept[0].kernel);
        ARRAY_REMOVE(gpu_child->kept, gpu_child->kept_count, 0);
    }
    *ARRAY_PUSH(gpu_child->kept, gpu_child->kept_count) = loaded;
}

// The compiler's time counts against the build's limit, and only the run's against the timeout.
static void rehearse(struct gpu_child *gpu_child)
{
    const struct gpu_buffers *gpu_buffers = &gpu_child->gpu_buffers;
    const struct turn *turn = &gpu_child->turn;
    device_reset(turn, ARG_INOUT);
    insist(turn, gpu_buffers->ops->rehearse(gpu_buffers->gpu, turn->loaded, &gpu_child->call,
                                            &turn->child_state->failure));
    turn_enter(turn, PHASE_RUNNING, turn->plan->timeout_ns);
    device_run(turn, 0);
}

static bool load(struct gpu_child *gpu_child, struct error *err)
{
    struct turn *turn = &gpu_child->turn;
    const struct turn_plan *plan = turn->plan;
    struct digest launch = launch_digest(plan->launch);
    if ((turn->loaded = recall(gpu_child, &launch))) {
        return true;
    }
    turn_enter(turn, PHASE_BUILDING, 1e9 * plan->dataset->workload.build_timeout_s);
    if (!(turn->loaded =
              gpu_buffers_load(&gpu_child->gpu_buffers, plan->artifact, &gpu_child->call, err))) {
        return false;
    }
    keep(gpu_child, (struct loaded){launch, turn->loaded});
    if (gpu_child->gpu_buffers.ops->rehearse) {
        rehearse(gpu_child);
    }
    return true;
}

// False if the candidate could not be loaded, which does the device no harm.
static bool answer(struct gpu_child *gpu_child, const struct message *message)
{
    struct turn *turn = &gpu_child->turn;
    struct error *err = &turn->child_state->failure;
    struct gpu_child_request request;
    struct launch launch = {0};
    memcpy(&request, message->body.data, sizeof request);
    const struct turn_plan plan = {.kind = request.kind,
                                   .dataset = gpu_child->gpu_buffers.dataset,
                                   .launch = &launch,
                                   .artifact = message->fd,
                                   .rules = request.rules,
                                   .timeout_ns = request.timeout_ns};
    turn->plan = &plan;
    bool ok = record_parse(&launch_record, message->body.data + sizeof request,
                           message->body.length - sizeof request, &launch, err) &&
              bind(gpu_child, &launch, err) && load(gpu_child, err);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (ok && plan.kind == TURN_REFERENCE) {
        catch_up(gpu_child, request.poisons);
    }
    if (ok && plan.kind != TURN_LOAD) {
        turn_perform(turn);
    }
    unbind(gpu_child);
    launch_clear(&launch);
    turn->plan = NULL;
    return ok;
}

static void open_device(struct gpu_child *gpu_child,
                        const struct gpu_child_options *gpu_child_options)
{
    const struct workload *workload = &gpu_child_options->dataset->workload;
    const struct gpu_ops *ops = gpu_runner_find(workload->backend);
    struct error *err = &gpu_child->turn.child_state->failure;
    gpu_child->args = xcalloc(workload->arg_count, sizeof *gpu_child->args);
    gpu_child->scalars = xcalloc(workload->arg_count, sizeof *gpu_child->scalars);
    gpu_child->gpu_buffers = (struct gpu_buffers){
        ops, ops->open(gpu_child_options->unit->index, err), &gpu_child_options->unit->device,
        .dataset = gpu_child_options->dataset};
    insist(&gpu_child->turn,
           gpu_child->gpu_buffers.gpu &&
               gpu_buffers_fill(&gpu_child->gpu_buffers, gpu_child_options->screen_artifact, err));
}

void gpu_child_serve(const struct gpu_child_options *gpu_child_options,
                     struct child_state *child_state)
{
    struct gpu_child gpu_child = {0};
    turn_begin(&gpu_child.turn, &device_executor, child_state);
    open_device(&gpu_child, gpu_child_options);
    turn_pause(&gpu_child.turn, PHASE_RESTING);
    for (struct message message; mail_receive(gpu_child_options->socket, &message);) {
        turn_enter(&gpu_child.turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
        bool ok = answer(&gpu_child, &message);
        close(message.fd);
        text_clear(&message.body);
        child_state->status = OUTCOME_BUILD_ERROR;
        turn_pause(&gpu_child.turn, ok ? PHASE_RESTING : PHASE_FAILED);
    }
    _exit(0);
}
