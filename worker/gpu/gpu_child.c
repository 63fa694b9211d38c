#include "worker/gpu/gpu_child.h"

#include <unistd.h>

#include "schema/records/elements.h"
#include "schema/wire/records.h"
#include "worker/gpu/gpu_buffers.h"
#include "worker/measure/mail.h"

enum {
    KEPT_KERNELS = 16 // Enough for a final, and for the yardstick to stay loaded.
};

struct loaded {
    struct digest launch;
    void *kernel;
};

struct tenant {
    struct turn turn; // First, so that the venue's operations can find the rest.
    struct mirror mirror;
    struct loaded *kept; // The most recently used is last.
    size_t kept_count;
    struct gpu_call call;
    struct gpu_arg *args;
    union scalar *scalars;
};

static const struct tenant *tenant_of(const struct turn *turn)
{
    return (const struct tenant *)turn;
}

static void insist(const struct turn *turn, bool ok)
{
    if (!ok) {
        turn_fail(turn, OUTCOME_CRASH);
    }
}

static void fill_scratch(const struct tenant *tenant, size_t index, unsigned char poison)
{
    const struct mirror *mirror = &tenant->mirror;
    const struct gpu_arg *arg = &tenant->args[index];
    if (arg->buffer) {
        void *contents = xcalloc(arg->size, 1);
        scratch_fill(mirror->dataset->args[index].spec, poison, contents, arg->size);
        insist(&tenant->turn, mirror->ops->upload(mirror->gpu, arg->buffer, 0, contents, arg->size,
                                                  &tenant->turn.slate->failure));
        free(contents);
    }
}

static void device_reset(const struct turn *turn, enum arg_role role)
{
    const struct tenant *tenant = tenant_of(turn);
    const struct workload *workload = &tenant->mirror.dataset->workload;
    insist(turn, mirror_reset(&tenant->mirror, role, &turn->slate->failure));
    for (size_t i = 0; role == ARG_INOUT && i < workload->arg_count; i++) {
        if (arg_is_filled_scratch(&workload->args[i])) {
            fill_scratch(tenant, i, 0);
        }
    }
}

// The helper may have given the dataset other values for a single call.
static void catch_up(const struct tenant *tenant, const unsigned char *poisons)
{
    const struct workload *workload = &tenant->mirror.dataset->workload;
    insist(&tenant->turn, mirror_refresh(&tenant->mirror, &tenant->turn.slate->failure));
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].role == ARG_SCRATCH && poisons[i % TENANT_POISONS]) {
            fill_scratch(tenant, i, poisons[i % TENANT_POISONS]);
        }
    }
}

static void device_evict(const struct turn *turn)
{
    insist(turn, mirror_evict(&tenant_of(turn)->mirror, &turn->slate->failure));
}

static double device_run(const struct turn *turn, size_t calls)
{
    const struct tenant *tenant = tenant_of(turn);
    double ns;
    insist(turn, tenant->mirror.ops->run(tenant->mirror.gpu, turn->loaded, &tenant->call, calls,
                                         &ns, &turn->slate->failure));
    return ns;
}

static bool device_check(const struct turn *turn, bool compare, struct error *why)
{
    return mirror_check(&tenant_of(turn)->mirror, compare, why);
}

static const struct venue_ops device_venue = {
    .reset = device_reset,
    .evict = device_evict,
    .run = device_run,
    .check = device_check,
    .needs_no_warm_up_ns = 2e6,
};

static bool bind_arg(struct tenant *tenant, size_t index, struct arg_value value, struct error *err)
{
    const struct mirror *mirror = &tenant->mirror;
    const struct dataset_arg *given = &mirror->dataset->args[index];
    const struct workload_arg *spec = given->spec;
    struct gpu_arg *arg = &tenant->args[index];
    *arg = (struct gpu_arg){spec->name, spec->memory, mirror->args[index].live, given->live.data,
                            given->live.size};
    if (spec->role == ARG_SCALAR) {
        element_store(spec->type, &tenant->scalars[index], 0, value);
        arg->host = &tenant->scalars[index];
        arg->size = element_infos[spec->type].size;
    } else if (spec->role == ARG_SCRATCH) {
        arg->size = (size_t)(value.integer ? value.integer : 1) * element_infos[spec->type].size;
    }
    if (spec->role == ARG_SCRATCH && spec->memory != MEMORY_LOCAL &&
        !(arg->buffer = mirror->ops->allocate(mirror->gpu, arg->size, err))) {
        err->kind = ERROR_INPUT;
        return error_wrap(err, "scratch '%s', of %zu bytes", spec->name, arg->size);
    }
    return true;
}

static bool bind(struct tenant *tenant, const struct launch *launch, struct error *err)
{
    size_t count = tenant->mirror.dataset->workload.arg_count;
    tenant->call = (struct gpu_call){launch->groups, launch->local, tenant->args, count};
    bool ok = (launch->value_count == count && launch->local.count > 0) ||
              error_failed(err, "a launch lacks its size, or some of its values");
    for (size_t i = 0; ok && i < count; i++) {
        ok = bind_arg(tenant, i, launch->values[i], err);
    }
    return ok;
}

static void unbind(struct tenant *tenant)
{
    const struct mirror *mirror = &tenant->mirror;
    for (size_t i = 0; i < tenant->call.arg_count; i++) {
        if (tenant->args[i].buffer && !mirror->args[i].live) {
            mirror->ops->release(mirror->gpu, tenant->args[i].buffer);
        }
        tenant->args[i].buffer = NULL;
    }
}

static void *recall(struct tenant *tenant, const struct digest *launch)
{
    for (size_t i = 0; i < tenant->kept_count; i++) {
        struct loaded found = tenant->kept[i];
        if (digest_equal(&found.launch, launch)) {
            ARRAY_REMOVE(tenant->kept, tenant->kept_count, i);
            *ARRAY_PUSH(tenant->kept, tenant->kept_count) = found;
            return found.kernel;
        }
    }
    return NULL;
}

static void keep(struct tenant *tenant, struct loaded loaded)
{
    if (tenant->kept_count == KEPT_KERNELS) {
        tenant->mirror.ops->unload(tenant->mirror.gpu, tenant->kept[0].kernel);
        ARRAY_REMOVE(tenant->kept, tenant->kept_count, 0);
    }
    *ARRAY_PUSH(tenant->kept, tenant->kept_count) = loaded;
}

// The compiler's time counts against the build's limit, and only the run's against the timeout.
static void rehearse(struct tenant *tenant)
{
    const struct mirror *mirror = &tenant->mirror;
    const struct turn *turn = &tenant->turn;
    device_reset(turn, ARG_INOUT);
    insist(turn,
           mirror->ops->rehearse(mirror->gpu, turn->loaded, &tenant->call, &turn->slate->failure));
    turn_enter(turn, PHASE_RUNNING, turn->plan->timeout_ns);
    device_run(turn, 0);
}

static bool load(struct tenant *tenant, struct error *err)
{
    struct turn *turn = &tenant->turn;
    const struct turn_plan *plan = turn->plan;
    struct digest launch = launch_digest(plan->launch);
    if ((turn->loaded = recall(tenant, &launch))) {
        return true;
    }
    turn_enter(turn, PHASE_BUILDING, 1e9 * plan->dataset->workload.build_timeout_s);
    if (!(turn->loaded = mirror_load(&tenant->mirror, plan->artifact, &tenant->call, err))) {
        return false;
    }
    keep(tenant, (struct loaded){launch, turn->loaded});
    if (tenant->mirror.ops->rehearse) {
        rehearse(tenant);
    }
    return true;
}

// False if the candidate could not be loaded, which does the device no harm.
static bool answer(struct tenant *tenant, const struct message *message)
{
    struct turn *turn = &tenant->turn;
    struct error *err = &turn->slate->failure;
    struct tenant_request request;
    struct launch launch = {0};
    memcpy(&request, message->body.data, sizeof request);
    const struct turn_plan plan = {.kind = request.kind,
                                   .dataset = tenant->mirror.dataset,
                                   .launch = &launch,
                                   .artifact = message->fd,
                                   .rules = request.rules,
                                   .timeout_ns = request.timeout_ns};
    turn->plan = &plan;
    bool ok = record_parse(&launch_record, message->body.data + sizeof request,
                           message->body.length - sizeof request, &launch, err) &&
              bind(tenant, &launch, err) && load(tenant, err);
    turn_enter(turn, PHASE_CHECKING, TURN_OWN_WORK_NS);
    if (ok && plan.kind == TURN_REFERENCE) {
        catch_up(tenant, request.poisons);
    }
    if (ok && plan.kind != TURN_LOAD) {
        turn_perform(turn);
    }
    unbind(tenant);
    launch_clear(&launch);
    turn->plan = NULL;
    return ok;
}

static void move_in(struct tenant *tenant, const struct tenancy *tenancy)
{
    const struct workload *workload = &tenancy->dataset->workload;
    const struct gpu_ops *ops = gpu_runner_find(workload->backend);
    struct error *err = &tenant->turn.slate->failure;
    tenant->args = xcalloc(workload->arg_count, sizeof *tenant->args);
    tenant->scalars = xcalloc(workload->arg_count, sizeof *tenant->scalars);
    tenant->mirror = (struct mirror){ops, ops->open(tenancy->unit->index, err),
                                     &tenancy->unit->device, .dataset = tenancy->dataset};
    insist(&tenant->turn,
           tenant->mirror.gpu && mirror_fill(&tenant->mirror, tenancy->screen_artifact, err));
}

void tenant_serve(const struct tenancy *tenancy, struct slate *slate)
{
    struct tenant tenant = {0};
    turn_begin(&tenant.turn, &device_venue, slate);
    move_in(&tenant, tenancy);
    turn_pause(&tenant.turn, PHASE_RESTING);
    for (struct message message; mail_receive(tenancy->socket, &message);) {
        turn_enter(&tenant.turn, PHASE_PREPARING, TURN_OWN_WORK_NS);
        bool ok = answer(&tenant, &message);
        close(message.fd);
        text_clear(&message.body);
        slate->status = OUTCOME_BUILD_ERROR;
        turn_pause(&tenant.turn, ok ? PHASE_RESTING : PHASE_FAILED);
    }
    _exit(0);
}
