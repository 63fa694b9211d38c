// Launches and times CUDA kernels. An event on an idle stream is recorded at once, before the host
// has sent the launch that follows it. So the stream is held up until both are queued.
#include "worker/gpu/cuda_api.h"

enum {
    MOST_HELD = 256 // Launches. The driver's queue may not take more without running some.
};

// A pointer to each parameter's value, to be freed.
static void **list_parameters(const struct gpu_call *call)
{
    void **parameters = xcalloc(call->arg_count + 1, sizeof *parameters);
    void **next = parameters;
    for (const struct gpu_arg *arg = call->args; arg < call->args + call->arg_count; arg++) {
        if (arg->memory == MEMORY_GLOBAL || arg->memory == MEMORY_GLOBAL_AND_CONSTANT) {
            *next++ = arg->is_buffer ? arg->buffer : (void *)arg->host;
        }
    }
    return parameters;
}

static unsigned along(const struct extent *extent, size_t axis)
{
    return axis < extent->count ? (unsigned)extent->sizes[axis] : 1;
}

static bool hold_stream(struct cuda *cuda, struct error *err)
{
    cuda->ticket++;
    void *parameters[] = {&cuda->released_address, &cuda->ticket};
    return cuda_call(cuda, ERROR_FAILED, err, cuLaunchKernel, cuda->hold, 1, 1, 1, 1, 1, 1, 0, NULL,
                     parameters, NULL);
}

static bool launch(const struct cuda *cuda, const struct cuda_program *program,
                   const struct gpu_call *call, struct error *err)
{
    const struct extent *grid = &call->groups;
    const struct extent *block = &call->local;
    void **parameters = list_parameters(call);
    bool ok =
        cuda_call(cuda, ERROR_INPUT, err, cuLaunchKernel, program->kernels[call->kernel],
                  along(grid, 0), along(grid, 1), along(grid, 2), along(block, 0), along(block, 1),
                  along(block, 2), (unsigned)cuda_shared_bytes(call), NULL, parameters, NULL);
    free(parameters);
    return ok;
}

// A kernel's first launch may make the driver wait for the device, to load it or to find room for
// its threads' stacks. That one cannot be held.
bool cuda_run(void *gpu, void *loaded, struct gpu_calls calls, size_t repeats, double *ns,
              struct error *err)
{
    struct cuda *cuda = gpu;
    struct cuda_program *program = loaded;
    bool ok = (!program->has_run || !cuda->hold || hold_stream(cuda, err)) &&
              cuda_call(cuda, ERROR_FAILED, err, cuEventRecord, cuda->start, NULL);
    for (size_t i = 0; ok && i < repeats * calls.count; i++) {
        if (i == MOST_HELD) {
            *cuda->released = cuda->ticket;
        }
        ok = launch(cuda, program, &calls.items[i % calls.count], err);
    }
    ok = ok && cuda_call(cuda, ERROR_INPUT, err, cuEventRecord, cuda->end, NULL);
    *cuda->released = cuda->ticket;
    float ms = 0;
    ok = ok && cuda_call(cuda, ERROR_INPUT, err, cuEventSynchronize, cuda->end) &&
         cuda_call(cuda, ERROR_FAILED, err, cuEventElapsedTime, &ms, cuda->start, cuda->end);
    program->has_run |= repeats > 0;
    *ns = 1e6 * ms;
    return ok;
}
