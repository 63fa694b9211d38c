#include "worker/gpu/screen.h"

#include <math.h>

enum {
    KERNEL_SCREEN,
    KERNEL_SPIN,
    SCREEN_ARGS = 9,
};

static uint64_t divide_up(uint64_t count, uint64_t size)
{
    return (count + size - 1) / size;
}

// Every call has the same work-group, and short axes, so that a runtime compiles it just once.
static struct gpu_call screen_call(const struct gpu *gpu, const struct screening *job,
                                   struct gpu_arg args[SCREEN_ARGS])
{
    const uint64_t MOST_ROWS = 65535;
    const struct gpu_arg given[SCREEN_ARGS] = {
        {"got", .is_buffer = true, .buffer = job->got},
        {"expected", .is_buffer = true, .buffer = job->expected},
        {"suspects", .is_buffer = true, .buffer = gpu->suspects},
        {"words", .host = &job->words, .size = sizeof job->words},
        {"real_bytes", .host = &job->real_bytes, .size = sizeof job->real_bytes},
        {"fraction_bits", .host = &job->fraction_bits, .size = sizeof job->fraction_bits},
        {"rtol", .host = &job->rtol, .size = sizeof job->rtol},
        {"atol", .host = &job->atol, .size = sizeof job->atol},
        {"slot", .host = &job->slot, .size = sizeof job->slot},
    };
    memcpy(args, given, sizeof given);
    uint64_t threads = (uint64_t)fmin(256, (double)gpu->unit->device.limits[DEVICE_MAX_THREADS]);
    uint64_t groups = divide_up(job->words, threads);
    uint64_t columns = 32 + groups / MOST_ROWS;
    return (struct gpu_call){KERNEL_SCREEN,
                             {{columns, divide_up(groups, columns)}, 2},
                             {{threads, 1}, 2},
                             args,
                             SCREEN_ARGS};
}

static bool blame_surroundings(bool ok, struct error *err)
{
    if (!ok) {
        err->kind = ERROR_FAILED;
        error_prefix(err, "check buffers on the device");
    }
    return ok;
}

static bool run(const struct gpu *gpu, const struct gpu_call *call, double *ns, struct error *err)
{
    return blame_surroundings(
        gpu->ops->run(gpu->driver, gpu->screen, (struct gpu_calls){call, 1}, 1, ns, err), err);
}

bool screen_run(const struct gpu *gpu, const struct screening *job, struct error *err)
{
    struct gpu_arg args[SCREEN_ARGS];
    const struct gpu_call call = screen_call(gpu, job, args);
    double ns;
    return run(gpu, &call, &ns, err);
}

static bool clear_suspects(const struct gpu *gpu, struct error *err)
{
    size_t size = gpu->suspect_count * sizeof(int32_t);
    void *zeros = xcalloc(size, 1);
    bool ok = gpu->ops->upload(gpu->driver, gpu->suspects, 0, zeros, size, err);
    free(zeros);
    return ok;
}

bool screen_take_suspects(const struct gpu *gpu, int32_t *suspects, struct error *err)
{
    bool ok = gpu->ops->download(gpu->driver, gpu->suspects, 0, suspects,
                                 gpu->suspect_count * sizeof *suspects, err);
    bool any = false;
    for (size_t i = 0; ok && i < gpu->suspect_count; i++) {
        any |= suspects[i] != 0;
    }
    return ok && (!any || clear_suspects(gpu, err));
}

bool screen_load(struct gpu *gpu, int artifact, size_t arg_count, struct error *err)
{
    gpu->suspect_count = arg_count;
    gpu->suspects = gpu->ops->allocate(gpu->driver, arg_count * SCREEN_WORD, err);
    if (!gpu->suspects || !clear_suspects(gpu, err)) {
        return false;
    }
    const struct screening nothing = {gpu->suspects, gpu->suspects, .words = 1};
    struct gpu_arg args[SCREEN_ARGS];
    const struct gpu_call call = screen_call(gpu, &nothing, args);
    gpu->screen = gpu_load(gpu, artifact, (struct gpu_calls){&call, 1}, NULL, err);
    return blame_surroundings(gpu->screen, err) && screen_run(gpu, &nothing, err);
}

// Reading leaves the cache clean, so the next kernel pays for no write-backs.
bool screen_evict(struct gpu *gpu, struct error *err)
{
    size_t size = (size_t)fmax(2 * (double)gpu->unit->device.limits[DEVICE_CACHE], 64 << 20);
    if (!gpu->eviction_buffer) {
        gpu->eviction_buffer = gpu->ops->allocate(gpu->driver, size, err);
    }
    const struct screening job = {gpu->eviction_buffer, gpu->eviction_buffer,
                                  .words = size / SCREEN_WORD};
    return gpu->eviction_buffer && screen_run(gpu, &job, err);
}

bool screen_spin(const struct gpu *gpu, double *ns, struct error *err)
{
    const uint32_t steps = 30000;
    const struct gpu_arg args[] = {
        {"suspects", .is_buffer = true, .buffer = gpu->suspects},
        {"steps", .host = &steps, .size = sizeof steps},
    };
    const struct gpu_call call = {KERNEL_SPIN, {{1}, 1}, {{1}, 1}, args, COUNT_OF(args)};
    return run(gpu, &call, ns, err);
}
