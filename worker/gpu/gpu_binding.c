#include "worker/gpu/gpu_binding.h"

#include <math.h>

#include "worker/gpu/gpu_conversion.h"

static const struct workload *workload_of(const struct gpu_binding *binding)
{
    return &binding->buffers->dataset->workload;
}

static struct gpu_arg describe_arg(const struct gpu_binding *binding, size_t index,
                                   struct arg_value value)
{
    const struct buffer *host = binding_buffer(&binding->host, index);
    const struct workload_arg *spec = &binding->host.specs[index];
    struct gpu_arg arg = {
        spec->name, spec->memory, spec->role != ARG_SCALAR && spec->memory != MEMORY_LOCAL,
        .host = spec->role == ARG_SCRATCH ? NULL : host->data, .size = host->size};
    if (spec->role == ARG_SCALAR) {
        arg.host = binding->host.args[index];
        arg.size = spec->member_count ? spec->item_size : element_infos[spec->type].size;
    } else if (spec->role == ARG_SCRATCH) {
        arg.size = (size_t)(value.integer ? value.integer : 1) * element_infos[spec->type].size;
    }
    return arg;
}

static void fill_calls(const struct gpu_binding *binding, const struct launch *launch)
{
    for (size_t i = 0; i < binding->call_count; i++) {
        struct gpu_arg *args = (struct gpu_arg *)binding->calls[i].args;
        for (size_t j = 0; j < binding->calls[i].arg_count; j++) {
            args[j] = binding->args[launch->grids[i].args[j]];
        }
    }
}

static bool is_whole(const struct launch *launch, size_t arg_count)
{
    bool ok = launch->value_count == arg_count && launch->grid_count > 0;
    for (size_t i = 0; i < launch->grid_count; i++) {
        ok &= launch->grids[i].local.count > 0;
        for (size_t j = 0; j < launch->grids[i].arg_count; j++) {
            ok &= launch->grids[i].args[j] < arg_count;
        }
    }
    return ok;
}

// The host needs no room for scratch that only the device uses.
static bool bind_on_host(struct gpu_binding *binding, const struct launch *launch,
                         struct error *err)
{
    const struct workload *workload = workload_of(binding);
    struct launch own = launch_copy(launch);
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (workload->args[i].role == ARG_SCRATCH && !workload->has_check) {
            own.values[i].integer = 0;
        }
    }
    bool ok = binding_make(&binding->host, binding->buffers->dataset, &own, INFINITY, err);
    launch_clear(&own);
    return ok;
}

bool gpu_binding_make(struct gpu_binding *binding, const struct gpu_buffers *buffers,
                      const struct launch *launch, struct error *err)
{
    size_t count = buffers->dataset->workload.arg_count;
    *binding = (struct gpu_binding){buffers, .args = xcalloc(count, sizeof *binding->args)};
    if (!is_whole(launch, count)) {
        return error_failed(err, "a launch lacks its size, or some of its values");
    }
    if (!bind_on_host(binding, launch, err)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        binding->args[i] = describe_arg(binding, i, launch->values[i]);
    }
    for (size_t i = 0; i < launch->grid_count; i++) {
        const struct grid *grid = &launch->grids[i];
        *ARRAY_PUSH(binding->calls, binding->call_count) =
            (struct gpu_call){i, grid->groups, grid->local,
                              xcalloc(grid->arg_count, sizeof(struct gpu_arg)), grid->arg_count};
    }
    fill_calls(binding, launch);
    return true;
}

void gpu_binding_clear(struct gpu_binding *binding)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct workload *workload = workload_of(binding);
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (binding->args[i].buffer &&
            (workload->args[i].role == ARG_SCRATCH || binding_converts(&binding->host, i))) {
            gpu->ops->release(gpu->driver, binding->args[i].buffer);
        }
    }
    for (size_t i = 0; i < binding->call_count; i++) {
        free((void *)binding->calls[i].args);
    }
    binding_clear(&binding->host);
    free(binding->calls);
    free(binding->args);
}

static bool fill_scratch(const struct gpu_binding *binding, size_t index, unsigned char poison,
                         struct error *err)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct gpu_arg *arg = &binding->args[index];
    if (!arg->buffer) {
        return true;
    }
    void *contents = xcalloc(arg->size, 1);
    scratch_fill(&binding->host.specs[index], poison, contents, arg->size);
    bool ok = gpu->ops->upload(gpu->driver, arg->buffer, 0, contents, arg->size, err);
    free(contents);
    return ok;
}

// Memory that has just been freed may hold an earlier candidate's results, so it never goes unset.
static bool allocate_scratch(const struct gpu_binding *binding, size_t index, struct error *err)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct dataset_arg *given = &binding->buffers->dataset->args[index];
    struct gpu_arg *arg = &binding->args[index];
    bool has_canary = given->spec->left_to_check;
    arg->buffer = gpu->ops->allocate(gpu->driver, arg->size + has_canary * GPU_CANARY_SIZE, err);
    if (!arg->buffer) {
        err->kind = ERROR_INPUT;
        return error_wrap(err, "scratch '%s', of %zu bytes", arg->name, arg->size);
    }
    return fill_scratch(binding, index, given->poison, err) &&
           (!has_canary ||
            gpu_canary_set(gpu, arg->buffer, binding_buffer(&binding->host, index), err));
}

bool gpu_binding_allocate(struct gpu_binding *binding, const struct launch *launch,
                          struct error *err)
{
    const struct workload *workload = workload_of(binding);
    for (size_t i = 0; i < workload->arg_count; i++) {
        struct gpu_arg *arg = &binding->args[i];
        if (binding_converts(&binding->host, i)) {
            if (!arg->buffer && !gpu_conversion_allocate(binding, i, err)) {
                return false;
            }
        } else if (workload->args[i].role != ARG_SCRATCH) {
            arg->buffer = binding->buffers->args[i].live;
        } else if (arg->is_buffer && !arg->buffer && !allocate_scratch(binding, i, err)) {
            return false;
        }
    }
    fill_calls(binding, launch);
    return true;
}

bool gpu_binding_reset(const struct gpu_binding *binding, enum arg_role role, struct error *err)
{
    const struct workload *workload = workload_of(binding);
    bool ok =
        gpu_buffers_reset(binding->buffers, role, err) && gpu_conversion_reset(binding, role, err);
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        const struct workload_arg *arg = &workload->args[i];
        ok = !scratch_is_reset(arg, role) || fill_scratch(binding, i, arg_poison(arg), err);
    }
    return ok;
}

bool gpu_binding_fetch(const struct gpu_binding *binding, struct error *why)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct workload *workload = workload_of(binding);
    bool ok = true;
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        const struct workload_arg *arg = &binding->host.specs[i];
        const struct buffer *host = binding_buffer(&binding->host, i);
        void *buffer = binding->args[i].buffer;
        ok = arg->role != ARG_SCRATCH || !arg->left_to_check ||
             (gpu_canary_check(gpu, buffer, host, arg, why) &&
              gpu->ops->download(gpu->driver, buffer, 0, host->data, host->size, why));
    }
    return ok;
}
