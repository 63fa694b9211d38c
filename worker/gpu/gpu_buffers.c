#include "worker/gpu/gpu_buffers.h"

#include "worker/gpu/screen.h"

static size_t canary_size(const struct buffer *host)
{
    return GPU_CANARY_SIZE - host->size % SCREEN_WORD;
}

static size_t whole_size(const struct dataset_arg *arg)
{
    return arg->live.size + canary_size(&arg->live);
}

bool gpu_canary_set(const struct gpu *gpu, void *buffer, const struct buffer *host,
                    struct error *err)
{
    void *canary = memset(xcalloc(GPU_CANARY_SIZE, 1), host->canary, GPU_CANARY_SIZE);
    bool ok = gpu->ops->upload(gpu->driver, buffer, host->size, canary, canary_size(host), err);
    free(canary);
    return ok;
}

bool gpu_canary_check(const struct gpu *gpu, void *buffer, const struct buffer *host,
                      const struct workload_arg *arg, struct error *why)
{
    unsigned char *canary = xcalloc(GPU_CANARY_SIZE, 1);
    bool ok = gpu->ops->download(gpu->driver, buffer, host->size, canary, canary_size(host), why);
    for (size_t at = 0; ok && at < canary_size(host); at++) {
        if (canary[at] != host->canary) {
            arg_describe_access(arg, host->size, (intptr_t)(host->size + at), "wrote", why);
            ok = false;
        }
    }
    free(canary);
    return ok;
}

static bool allocate(const struct gpu *gpu, const struct dataset_arg *arg, void **out,
                     struct error *err)
{
    *out = gpu->ops->allocate(gpu->driver, whole_size(arg), err);
    return *out && gpu_canary_set(gpu, *out, &arg->live, err);
}

bool gpu_buffers_allocate(struct gpu_buffers *buffers, struct error *err)
{
    const struct gpu *gpu = buffers->gpu;
    const struct dataset *dataset = buffers->dataset;
    buffers->args = xcalloc(dataset->workload.arg_count, sizeof *buffers->args);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        struct gpu_buffers_arg *own = &buffers->args[i];
        bool is_compared = arg_is_output(arg->spec) && !arg->spec->left_to_check;
        if (arg->live.data && !(allocate(gpu, arg, &own->start, err) &&
                                (!is_compared || allocate(gpu, arg, &own->expected, err)) &&
                                allocate(gpu, arg, &own->live, err))) {
            gpu_buffers_release(buffers);
            return error_wrap(err, "put '%s' on the device", arg->spec->name);
        }
    }
    return true;
}

void gpu_buffers_release(struct gpu_buffers *buffers)
{
    for (size_t i = 0; buffers->args && i < buffers->dataset->workload.arg_count; i++) {
        const struct gpu_buffers_arg *own = &buffers->args[i];
        void *const all[] = {own->live, own->start, own->expected};
        for (size_t j = 0; j < COUNT_OF(all); j++) {
            if (all[j]) {
                buffers->gpu->ops->release(buffers->gpu->driver, all[j]);
            }
        }
    }
    free(buffers->args);
    buffers->args = NULL;
    buffers->is_current = false;
}

// `to` may be null.
static bool upload(const struct gpu *gpu, void *to, const struct buffer *from, struct error *err)
{
    return !to || gpu->ops->upload(gpu->driver, to, 0, from->data, from->size, err);
}

bool gpu_buffers_upload(struct gpu_buffers *buffers, bool compare, struct error *err)
{
    const struct dataset *dataset = buffers->dataset;
    dataset_reset(dataset, ARG_OUT);
    dataset_reset(dataset, ARG_INOUT);
    bool ok = true;
    for (size_t i = 0; ok && i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        ok = upload(buffers->gpu, buffers->args[i].start, &arg->live, err) &&
             (!compare || upload(buffers->gpu, buffers->args[i].expected, &arg->expected, err));
    }
    buffers->is_current = ok && compare;
    return ok && gpu_buffers_reset(buffers, ARG_IN, err);
}

bool gpu_buffers_reset(const struct gpu_buffers *buffers, enum arg_role role, struct error *err)
{
    const struct gpu *gpu = buffers->gpu;
    for (size_t i = 0; i < buffers->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &buffers->dataset->args[i];
        if (arg->spec->role == role &&
            !gpu->ops->copy(gpu->driver, buffers->args[i].live, buffers->args[i].start,
                            whole_size(arg), err)) {
            return false;
        }
    }
    return true;
}

bool gpu_buffers_fetch(const struct gpu_buffers *buffers, struct error *err)
{
    const struct gpu *gpu = buffers->gpu;
    bool ok = true;
    for (size_t i = 0; ok && i < buffers->dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &buffers->dataset->args[i];
        ok = !arg_is_output(arg->spec) || gpu->ops->download(gpu->driver, buffers->args[i].live, 0,
                                                             arg->live.data, arg->live.size, err);
    }
    return ok;
}

// The tolerance is a little tighter than the host's, so that rounding cannot pass what that fails.
static bool screen_arg(const struct gpu_buffers *buffers, size_t index, struct error *err)
{
    static const int32_t fraction_bits[ELEMENT_TYPE_COUNT] = {
        [ELEMENT_HALF] = 10, [ELEMENT_BFLOAT16] = 7, [ELEMENT_FLOAT] = 23, [ELEMENT_DOUBLE] = 52};
    const double TIGHTER = 0.99;
    const struct dataset_arg *arg = &buffers->dataset->args[index];
    bool is_inexact = arg_is_output(arg->spec) && element_infos[arg->spec->type].is_real;
    const struct screening job = {
        .got = buffers->args[index].live,
        .expected =
            arg_is_output(arg->spec) ? buffers->args[index].expected : buffers->args[index].start,
        .words = whole_size(arg) / SCREEN_WORD,
        .real_bytes = is_inexact ? arg->live.size : 0,
        .fraction_bits = fraction_bits[arg->spec->type],
        .rtol = (float)(TIGHTER * arg->tolerance.rtol),
        .atol = (float)(TIGHTER * arg->tolerance.atol),
        .slot = (int32_t)index,
    };
    return screen_run(buffers->gpu, &job, err);
}

// Inputs are screened last, which leaves them in the cache for the next run.
static bool gather_suspects(const struct gpu_buffers *buffers, bool compare, int32_t *suspects,
                            struct error *err)
{
    const struct workload *workload = &buffers->dataset->workload;
    bool ok = true;
    for (size_t i = 0; ok && compare && i < workload->arg_count; i++) {
        ok = !buffers->args[i].expected || screen_arg(buffers, i, err);
    }
    for (size_t i = 0; ok && i < workload->arg_count; i++) {
        ok = workload->args[i].role != ARG_IN || screen_arg(buffers, i, err);
    }
    ok = ok && screen_take_suspects(buffers->gpu, suspects, err);
    for (size_t i = 0; i < workload->arg_count; i++) {
        suspects[i] |= arg_is_output(&workload->args[i]) && (!compare || workload->has_check);
    }
    return ok;
}

static bool examine_suspect(const struct gpu_buffers *buffers, size_t index, struct error *why)
{
    const struct dataset_arg *arg = &buffers->dataset->args[index];
    return gpu_canary_check(buffers->gpu, buffers->args[index].live, &arg->live, arg->spec, why) &&
           (arg_is_output(arg->spec) ||
            error_input(why,
                        "it wrote to its input '%s'; if it is meant to, give that arg \"role\": "
                        "\"inout\"",
                        arg->spec->name));
}

bool gpu_buffers_check(const struct gpu_buffers *buffers, bool compare, struct error *why)
{
    size_t count = buffers->dataset->workload.arg_count;
    int32_t *suspects = xcalloc(count, sizeof *suspects);
    bool ok = gather_suspects(buffers, compare, suspects, why);
    bool needs_host = false;
    for (size_t i = 0; ok && i < count; i++) {
        needs_host |= suspects[i] != 0;
        ok = !suspects[i] || examine_suspect(buffers, i, why);
    }
    free(suspects);
    return ok && (!needs_host || (gpu_buffers_fetch(buffers, why) &&
                                  (!compare || dataset_verify(buffers->dataset, why))));
}
