// Builds OpenCL programs, and checks that their kernels can take their calls.
#include <inttypes.h>

#include "worker/gpu/opencl_api.h"

static void report_build_log(const struct opencl *cl, void *program, struct error *err)
{
    size_t size = 0;
    cl->api.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = xcalloc(size + 1, 1);
    cl->api.clGetProgramBuildInfo(program, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (log[strspn(log, " \n")]) {
        error_set(err, ERROR_INPUT, "%s", log);
    }
    free(log);
}

static bool build(const struct opencl *cl, const struct gpu_code *code, struct opencl_program *out,
                  struct error *err)
{
    int status;
    out->program = cl->api.clCreateProgramWithSource(cl->context, 1, &code->bytes, NULL, &status);
    if (!opencl_check(status, ERROR_FAILED, "clCreateProgramWithSource", err)) {
        return false;
    }
    status = cl->api.clBuildProgram(out->program, 1, &cl->device, code->options, NULL, NULL);
    if (!opencl_check(status, ERROR_INPUT, "clBuildProgram", err)) {
        report_build_log(cl, out->program, err);
        return false;
    }
    for (size_t i = 0; i < code->entries.count; i++) {
        const char *entry = code->entries.items[i];
        void *kernel = cl->api.clCreateKernel(out->program, entry, &status);
        if (!opencl_check(status, ERROR_INPUT, "clCreateKernel", err)) {
            return error_wrap(err, "error: no kernel '%s' is defined; check \"entry\"", entry);
        }
        *ARRAY_PUSH(out->kernels, out->kernel_count) = kernel;
    }
    return true;
}

// A kernel may do without all of the args in local memory, as a plain reference does.
bool opencl_bind(const struct opencl *cl, const struct opencl_program *program,
                 const struct gpu_call *call, struct error *err)
{
    void *kernel = program->kernels[call->kernel];
    uint32_t parameters = 0;
    size_t local_count = 0;
    cl->api.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
    for (size_t i = 0; i < call->arg_count; i++) {
        local_count += call->args[i].memory == MEMORY_LOCAL;
    }
    bool takes_all = parameters == call->arg_count;
    if (!takes_all && parameters != call->arg_count - local_count) {
        return error_input(err, "the kernel takes %u parameters, and \"args\" lists %zu",
                           parameters, call->arg_count);
    }
    unsigned position = 0;
    for (const struct gpu_arg *arg = call->args; arg < call->args + call->arg_count; arg++) {
        const void *value = !arg->is_buffer ? arg->host
                            : arg->buffer   ? opencl_handle(arg->buffer)
                                            : NULL;
        size_t size = arg->is_buffer ? sizeof(void *) : arg->size;
        if ((takes_all || arg->memory != MEMORY_LOCAL) &&
            !opencl_check(cl->api.clSetKernelArg(kernel, position++, size, value), ERROR_INPUT,
                          "clSetKernelArg", err)) {
            return error_wrap(err, "the arg '%s' does not suit the kernel's parameter", arg->name);
        }
    }
    return true;
}

// What the kernel needs is known only now that it is compiled.
static bool check_call(const struct opencl *cl, const struct opencl_program *program,
                       const struct gpu_call *call, struct error *err)
{
    if (!opencl_bind(cl, program, call, err)) {
        return false;
    }
    void *kernel = program->kernels[call->kernel];
    size_t threads = 0;
    uint64_t local_bytes = 0;
    cl->api.clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof threads,
                                     &threads, NULL);
    cl->api.clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof local_bytes, &local_bytes, NULL);
    int64_t most_bytes = cl->unit.device.limits[DEVICE_LOCAL_MEMORY];
    if (!gpu_call_check_threads(call, threads, err)) {
        error_append(err, ", or on AMD need __attribute__((reqd_work_group_size(...)))");
        return false;
    }
    return local_bytes <= (uint64_t)most_bytes ||
           error_input(err,
                       "it needs %" PRIu64 " bytes of local memory, and the device has %" PRId64
                       "; a constraint can name DEVICE_LOCAL_MEMORY",
                       local_bytes, most_bytes);
}

static void opencl_unload(void *gpu, void *loaded)
{
    const struct opencl *cl = gpu;
    struct opencl_program *program = loaded;
    for (size_t i = 0; i < program->kernel_count; i++) {
        cl->api.clReleaseKernel(program->kernels[i]);
    }
    if (program->program) {
        cl->api.clReleaseProgram(program->program);
    }
    free(program->kernels);
    free(program);
}

static void *opencl_load(void *gpu, const struct gpu_code *code, struct gpu_calls calls,
                         struct error *err)
{
    struct opencl_program *program = xcalloc(1, sizeof *program);
    program->sees_grid =
        strstr(code->bytes, "get_global_size") || strstr(code->bytes, "get_num_groups");
    bool ok = build(gpu, code, program, err);
    for (size_t i = 0; ok && i < calls.count; i++) {
        ok = check_call(gpu, program, &calls.items[i], err);
    }
    if (!ok) {
        opencl_unload(gpu, program);
        return NULL;
    }
    return program;
}

const struct gpu_ops opencl_driver = {
    .backend = "opencl",
    .compiles = true,
    .list = opencl_list,
    .open = opencl_open,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .upload = opencl_upload,
    .download = opencl_download,
    .copy = opencl_copy,
    .load = opencl_load,
    .unload = opencl_unload,
    .rehearse = opencl_rehearse,
    .run = opencl_run,
};
