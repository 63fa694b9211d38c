// Loads, launches and times cubins. A buffer is a pointer to its CUdeviceptr.
#include <limits.h>

#include "worker/gpu/cuda_api.h"

struct cuda_kernel {
    CUmodule module;
    CUfunction function;
    size_t shared_bytes;
};

static CUdeviceptr address_of(const void *buffer)
{
    return *(const CUdeviceptr *)buffer;
}

static void *cuda_allocate(void *gpu, size_t size, struct error *err)
{
    const struct cuda *cuda = gpu;
    CUdeviceptr address;
    bool ok = cuda_call(cuda, ERROR_FAILED, err, cuMemAlloc_v2, &address, size);
    return ok ? xmemdup(&address, sizeof address) : NULL;
}

static void cuda_release(void *gpu, void *buffer)
{
    const struct cuda *cuda = gpu;
    cuda->api.cuMemFree_v2(address_of(buffer));
    free(buffer);
}

static bool cuda_upload(void *gpu, void *to, size_t offset, const void *from, size_t size,
                        struct error *err)
{
    const struct cuda *cuda = gpu;
    return cuda_call(cuda, ERROR_FAILED, err, cuMemcpyHtoD_v2, address_of(to) + offset, from, size);
}

static bool cuda_download(void *gpu, void *from, size_t offset, void *to, size_t size,
                          struct error *err)
{
    const struct cuda *cuda = gpu;
    return cuda_call(cuda, ERROR_FAILED, err, cuMemcpyDtoH_v2, to, address_of(from) + offset, size);
}

static bool cuda_copy(void *gpu, void *to, void *from, size_t size, struct error *err)
{
    const struct cuda *cuda = gpu;
    return cuda_call(cuda, ERROR_FAILED, err, cuMemcpyDtoD_v2, address_of(to), address_of(from),
                     size);
}

// The server compiled it without error, so a refusal means a driver that is older than the
// compiler.
static bool load_module(const struct cuda *cuda, const struct gpu_code *code,
                        struct cuda_kernel *out, struct error *err)
{
    CUmodule module;
    CUresult result = cuda->api.cuModuleLoadData(&module, code->bytes);
    bool is_outdated = result == CUDA_ERROR_INVALID_IMAGE || result == CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (!cuda_check(cuda, result, is_outdated ? ERROR_FAILED : ERROR_INPUT, "cuModuleLoadData",
                    err)) {
        error_append(err, "%s", is_outdated ? "; is the driver older than the server's CUDA?" : "");
        return false;
    }
    out->module = module;
    return cuda_call(cuda, ERROR_INPUT, err, cuModuleGetFunction, &out->function, module,
                     code->entry);
}

static bool fill_constant(const struct cuda *cuda, CUmodule module, const struct gpu_arg *arg,
                          struct error *err)
{
    CUdeviceptr address;
    size_t size;
    if (!cuda_call(cuda, ERROR_INPUT, err, cuModuleGetGlobal_v2, &address, &size, module,
                   arg->name)) {
        return error_wrap(err, "no __constant__ variable is called '%s'", arg->name);
    }
    if (size < arg->size) {
        return error_input(err, "the variable '%s' has %zu bytes, and its arg has %zu", arg->name,
                           size, arg->size);
    }
    return cuda_call(cuda, ERROR_FAILED, err, cuMemcpyHtoD_v2, address, arg->host, arg->size);
}

// More than 48 KiB of shared memory has to be asked for.
static bool prepare_call(const struct cuda *cuda, struct cuda_kernel *kernel,
                         const struct gpu_call *call, struct error *err)
{
    for (const struct gpu_arg *arg = call->args; arg < call->args + call->arg_count; arg++) {
        bool is_constant =
            arg->memory == MEMORY_CONSTANT || arg->memory == MEMORY_GLOBAL_AND_CONSTANT;
        if (is_constant && !fill_constant(cuda, kernel->module, arg, err)) {
            return false;
        }
        kernel->shared_bytes += arg->memory == MEMORY_LOCAL ? arg->size : 0;
    }
    for (size_t axis = 0; axis < call->groups.count; axis++) {
        if (call->groups.sizes[axis] > (axis == 0 ? INT_MAX : USHRT_MAX)) {
            return error_input(err, "global[%zu] comes to more blocks than CUDA allows", axis);
        }
    }
    int threads;
    return cuda_call(cuda, ERROR_INPUT, err, cuFuncGetAttribute, &threads,
                     CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel->function) &&
           gpu_call_check_threads(call, threads, err) &&
           (kernel->shared_bytes == 0 ||
            cuda_call(cuda, ERROR_INPUT, err, cuFuncSetAttribute, kernel->function,
                      CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)kernel->shared_bytes) ||
            error_wrap(err, "it needs more shared memory than a block can have"));
}

static void cuda_unload(void *gpu, void *loaded)
{
    const struct cuda *cuda = gpu;
    struct cuda_kernel *kernel = loaded;
    if (kernel->module) {
        cuda->api.cuModuleUnload(kernel->module);
    }
    free(kernel);
}

static void *cuda_load(void *gpu, const struct gpu_code *code, const struct gpu_call *call,
                       struct error *err)
{
    struct cuda_kernel *kernel = xcalloc(1, sizeof *kernel);
    if (!load_module(gpu, code, kernel, err) || !prepare_call(gpu, kernel, call, err)) {
        cuda_unload(gpu, kernel);
        return NULL;
    }
    return kernel;
}

// A pointer to each parameter's value, to be freed.
static void **list_parameters(const struct gpu_call *call)
{
    void **parameters = xcalloc(call->arg_count + 1, sizeof *parameters);
    void **next = parameters;
    for (const struct gpu_arg *arg = call->args; arg < call->args + call->arg_count; arg++) {
        if (arg->memory == MEMORY_GLOBAL || arg->memory == MEMORY_GLOBAL_AND_CONSTANT) {
            *next++ = arg->buffer ? arg->buffer : (void *)arg->host;
        }
    }
    return parameters;
}

static unsigned along(const struct extent *extent, size_t axis)
{
    return axis < extent->count ? (unsigned)extent->sizes[axis] : 1;
}

static bool cuda_run(void *gpu, void *loaded, const struct gpu_call *call, size_t calls, double *ns,
                     struct error *err)
{
    const struct cuda *cuda = gpu;
    const struct cuda_kernel *kernel = loaded;
    const struct extent *grid = &call->groups;
    const struct extent *block = &call->local;
    void **parameters = list_parameters(call);
    bool ok = cuda_call(cuda, ERROR_FAILED, err, cuEventRecord, cuda->start, NULL);
    for (size_t i = 0; ok && i < calls; i++) {
        ok = cuda_call(cuda, ERROR_INPUT, err, cuLaunchKernel, kernel->function, along(grid, 0),
                       along(grid, 1), along(grid, 2), along(block, 0), along(block, 1),
                       along(block, 2), (unsigned)kernel->shared_bytes, NULL, parameters, NULL);
    }
    float ms = 0;
    ok = ok && cuda_call(cuda, ERROR_INPUT, err, cuEventRecord, cuda->end, NULL) &&
         cuda_call(cuda, ERROR_INPUT, err, cuEventSynchronize, cuda->end) &&
         cuda_call(cuda, ERROR_FAILED, err, cuEventElapsedTime, &ms, cuda->start, cuda->end);
    *ns = 1e6 * ms;
    free(parameters);
    return ok;
}

const struct gpu_ops cuda_driver = {
    .backend = "cuda",
    .list = cuda_list,
    .open = cuda_open,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy = cuda_copy,
    .load = cuda_load,
    .unload = cuda_unload,
    .run = cuda_run,
};
