// CUDA's memory and modules. A buffer is a pointer to its CUdeviceptr.
#include <limits.h>

#include "worker/gpu/cuda_api.h"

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
static bool load_module(struct cuda *cuda, const struct gpu_code *code, struct cuda_program *out,
                        struct error *err)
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
    bool ok = !code->is_screen ||
              cuda_call(cuda, ERROR_FAILED, err, cuModuleGetFunction, &cuda->hold, module, "hold");
    for (size_t i = 0; ok && i < code->entries.count; i++) {
        ok = cuda_call(cuda, ERROR_INPUT, err, cuModuleGetFunction, &out->kernels[i], module,
                       code->entries.items[i]);
    }
    return ok;
}

// A reference may take as a parameter alone what the kernel also has as a variable.
static bool cuda_fill_constant(void *gpu, void *loaded, const struct gpu_arg *arg,
                               struct error *err)
{
    const struct cuda *cuda = gpu;
    const struct cuda_program *program = loaded;
    CUdeviceptr address;
    size_t size;
    CUresult result = cuda->api.cuModuleGetGlobal_v2(&address, &size, program->module, arg->name);
    if (result == CUDA_ERROR_NOT_FOUND && arg->memory == MEMORY_GLOBAL_AND_CONSTANT) {
        return true;
    }
    if (!cuda_check(cuda, result, ERROR_INPUT, "cuModuleGetGlobal", err)) {
        return error_wrap(err, "no __constant__ variable is called '%s'", arg->name);
    }
    if (size < arg->size) {
        return error_input(err, "the variable '%s' has %zu bytes, and its arg has %zu", arg->name,
                           size, arg->size);
    }
    return cuda_call(cuda, ERROR_FAILED, err, cuMemcpyHtoD_v2, address, arg->host, arg->size);
}

size_t cuda_shared_bytes(const struct gpu_call *call)
{
    size_t bytes = 0;
    for (size_t i = 0; i < call->arg_count; i++) {
        bytes += call->args[i].memory == MEMORY_LOCAL ? call->args[i].size : 0;
    }
    return bytes;
}

// More than 48 KiB of shared memory has to be asked for. Two calls may be of one kernel.
static bool prepare_call(const struct cuda *cuda, CUfunction kernel, const struct gpu_call *call,
                         struct error *err)
{
    for (size_t axis = 0; axis < call->groups.count; axis++) {
        if (call->groups.sizes[axis] > (axis == 0 ? INT_MAX : USHRT_MAX)) {
            return error_input(err, "global[%zu] comes to more blocks than CUDA allows", axis);
        }
    }
    int threads;
    int allowed;
    size_t shared = cuda_shared_bytes(call);
    return cuda_call(cuda, ERROR_INPUT, err, cuFuncGetAttribute, &threads,
                     CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel) &&
           gpu_call_check_threads(call, threads, err) &&
           cuda_call(cuda, ERROR_INPUT, err, cuFuncGetAttribute, &allowed,
                     CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel) &&
           (shared <= (size_t)allowed ||
            cuda_call(cuda, ERROR_INPUT, err, cuFuncSetAttribute, kernel,
                      CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)shared) ||
            error_wrap(err, "it needs more shared memory than a block can have"));
}

static void cuda_unload(void *gpu, void *loaded)
{
    const struct cuda *cuda = gpu;
    struct cuda_program *program = loaded;
    if (program->module) {
        cuda->api.cuModuleUnload(program->module);
    }
    free(program->kernels);
    free(program);
}

static void *cuda_load(void *gpu, const struct gpu_code *code, struct gpu_calls calls,
                       struct error *err)
{
    struct cuda_program *program = xcalloc(1, sizeof *program);
    program->kernels = xcalloc(code->entries.count, sizeof *program->kernels);
    bool ok = load_module(gpu, code, program, err);
    for (size_t i = 0; ok && i < calls.count; i++) {
        ok = prepare_call(gpu, program->kernels[calls.items[i].kernel], &calls.items[i], err);
    }
    if (!ok) {
        cuda_unload(gpu, program);
        return NULL;
    }
    return program;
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
    .fill_constant = cuda_fill_constant,
    .run = cuda_run,
};
