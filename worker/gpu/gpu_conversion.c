#include "worker/gpu/gpu_conversion.h"

#include "worker/measure/conversion.h"

static bool upload(const struct gpu_binding *binding, size_t index, struct error *err)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct buffer *host = binding_buffer(&binding->host, index);
    return gpu->ops->upload(gpu->driver, binding->args[index].buffer, 0, host->data, host->size,
                            err);
}

bool gpu_conversion_allocate(const struct gpu_binding *binding, size_t index, struct error *err)
{
    const struct gpu *gpu = binding->buffers->gpu;
    struct gpu_arg *arg = &binding->args[index];
    arg->buffer = gpu->ops->allocate(gpu->driver, arg->size + GPU_CANARY_SIZE, err);
    return arg->buffer && upload(binding, index, err) &&
           gpu_canary_set(gpu, arg->buffer, binding_buffer(&binding->host, index), err);
}

static bool converts_role(const struct gpu_binding *binding, size_t index, enum arg_role role)
{
    return binding_converts(&binding->host, index) && binding->host.specs[index].role == role;
}

bool gpu_conversion_reset(const struct gpu_binding *binding, enum arg_role role, struct error *err)
{
    const struct dataset *dataset = binding->buffers->dataset;
    bool is_sent = false;
    bool ok = true;
    for (size_t i = 0; ok && i < dataset->workload.arg_count; i++) {
        if (converts_role(binding, i, role) && !is_sent) {
            dataset_reset(dataset, role);
            binding_send(&binding->host, role);
            is_sent = true;
        }
        ok = !converts_role(binding, i, role) || upload(binding, i, err);
    }
    return ok;
}

static bool check_input(const struct gpu_binding *binding, size_t index, struct error *why)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct buffer *host = binding_buffer(&binding->host, index);
    const struct workload_arg *arg = &binding->host.specs[index];
    unsigned char *now = xcalloc(host->size, 1);
    bool ok = gpu->ops->download(gpu->driver, binding->args[index].buffer, 0, now, host->size, why);
    if (ok && memcmp(now, host->data, host->size) != 0) {
        intptr_t at = 0;
        while (now[at] == host->data[at]) {
            at++;
        }
        arg_describe_access(arg, host->size, at, "wrote", why);
        ok = false;
    }
    free(now);
    return ok;
}

static bool receive_output(const struct gpu_binding *binding, size_t index, struct error *why)
{
    const struct gpu *gpu = binding->buffers->gpu;
    const struct buffer *host = binding_buffer(&binding->host, index);
    const struct dataset_arg *arg = &binding->buffers->dataset->args[index];
    if (!gpu->ops->download(gpu->driver, binding->args[index].buffer, 0, host->data, host->size,
                            why)) {
        return false;
    }
    conversion_receive(arg->spec, arg->live.data, binding->host.specs[index].type, host->data);
    return gpu->ops->upload(gpu->driver, binding->buffers->args[index].live, 0, arg->live.data,
                            arg->live.size, why);
}

bool gpu_conversion_receive(const struct gpu_binding *binding, struct error *why)
{
    bool ok = true;
    for (size_t i = 0; ok && i < binding->buffers->dataset->workload.arg_count; i++) {
        const struct workload_arg *arg = &binding->host.specs[i];
        ok = !binding_converts(&binding->host, i) ||
             (gpu_canary_check(binding->buffers->gpu, binding->args[i].buffer,
                               binding_buffer(&binding->host, i), arg, why) &&
              (arg_is_output(arg) ? receive_output : check_input)(binding, i, why));
    }
    return ok;
}
