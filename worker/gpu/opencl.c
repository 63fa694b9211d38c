// Builds, launches and times OpenCL kernels.
#include <inttypes.h>

#include "base/clock.h"
#include "worker/gpu/opencl_api.h"

struct opencl_kernel {
    void *program;
    void *kernel;
    bool sees_grid; // It may ask how many work-groups there are.
};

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

static bool build(const struct opencl *cl, const struct gpu_code *code, struct opencl_kernel *out,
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
    out->kernel = cl->api.clCreateKernel(out->program, code->entry, &status);
    return opencl_check(status, ERROR_INPUT, "clCreateKernel", err) ||
           error_wrap(err, "error: no kernel '%s' is defined; check \"entry\"", code->entry);
}

static bool bind(const struct opencl *cl, void *kernel, const struct gpu_call *call,
                 struct error *err)
{
    for (size_t i = 0; i < call->arg_count; i++) {
        const struct gpu_arg *arg = &call->args[i];
        int status = arg->buffer ? cl->api.clSetKernelArg(kernel, i, sizeof(void *),
                                                          opencl_handle(arg->buffer))
                                 : cl->api.clSetKernelArg(kernel, i, arg->size, arg->host);
        if (!opencl_check(status, ERROR_INPUT, "clSetKernelArg", err)) {
            return error_wrap(err, "the arg '%s' does not suit the kernel's parameter", arg->name);
        }
    }
    return true;
}

// What the kernel needs is known only now that it is compiled.
static bool check_call(const struct opencl *cl, void *kernel, const struct gpu_call *call,
                       struct error *err)
{
    uint32_t parameters = 0;
    cl->api.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
    if (parameters != call->arg_count) {
        return error_input(err, "the kernel takes %u parameters, and \"args\" lists %zu",
                           parameters, call->arg_count);
    }
    if (!bind(cl, kernel, call, err)) {
        return false;
    }
    size_t threads = 0;
    uint64_t local_bytes = 0;
    cl->api.clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof threads,
                                     &threads, NULL);
    cl->api.clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof local_bytes, &local_bytes, NULL);
    int64_t most_bytes = cl->unit.device.limits[DEVICE_LOCAL_MEMORY];
    return gpu_call_check_threads(call, threads, err) &&
           (local_bytes <= (uint64_t)most_bytes ||
            error_input(err,
                        "it needs %" PRIu64 " bytes of local memory, and the device has %" PRId64
                        "; a constraint can name DEVICE_LOCAL_MEMORY",
                        local_bytes, most_bytes));
}

static void opencl_unload(void *gpu, void *loaded)
{
    const struct opencl *cl = gpu;
    struct opencl_kernel *kernel = loaded;
    if (kernel->kernel) {
        cl->api.clReleaseKernel(kernel->kernel);
    }
    if (kernel->program) {
        cl->api.clReleaseProgram(kernel->program);
    }
    free(kernel);
}

static void *opencl_load(void *gpu, const struct gpu_code *code, const struct gpu_call *call,
                         struct error *err)
{
    struct opencl_kernel *kernel = xcalloc(1, sizeof *kernel);
    kernel->sees_grid =
        strstr(code->bytes, "get_global_size") || strstr(code->bytes, "get_num_groups");
    if (!build(gpu, code, kernel, err) || !check_call(gpu, kernel->kernel, call, err)) {
        opencl_unload(gpu, kernel);
        return NULL;
    }
    return kernel;
}

static bool enqueue(const struct opencl *cl, void *kernel, const struct gpu_call *call,
                    void **event, struct error *err)
{
    size_t global[LAUNCH_AXES];
    size_t local[LAUNCH_AXES];
    for (size_t axis = 0; axis < call->local.count; axis++) {
        local[axis] = call->local.sizes[axis];
        global[axis] = call->groups.sizes[axis] * local[axis];
    }
    int status = cl->api.clEnqueueNDRangeKernel(cl->queue, kernel, call->local.count, NULL, global,
                                                local, 0, NULL, event);
    return opencl_check(status, ERROR_INPUT, "clEnqueueNDRangeKernel", err);
}

// A negative status is an error.
static int event_status(const struct opencl *cl, void *event)
{
    int status;
    int asked = cl->api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                       &status, NULL);
    return asked == CL_SUCCESS ? status : asked;
}

// PoCL generates code for the work-group's size, and for whether an axis has 65,536 threads. The
// smallest launch that is alike in those is enough, unless the kernel could tell.
static bool opencl_rehearse(void *gpu, void *loaded, const struct gpu_call *call, struct error *err)
{
    const uint64_t WIDE = 65536;
    const struct opencl *cl = gpu;
    const struct opencl_kernel *kernel = loaded;
    if (!cl->unit.is_processor) {
        return true;
    }
    struct gpu_call brief = *call;
    for (size_t axis = 0; !kernel->sees_grid && axis < call->local.count; axis++) {
        uint64_t wide = (WIDE - 2) / call->local.sizes[axis] + 1;
        brief.groups.sizes[axis] = call->groups.sizes[axis] >= wide ? wide : 1;
    }
    void *event;
    if (!bind(cl, kernel->kernel, call, err) || !enqueue(cl, kernel->kernel, &brief, &event, err)) {
        return false;
    }
    cl->api.clFlush(cl->queue);
    while (event_status(cl, event) > CL_RUNNING) {
        clock_sleep_ms(1);
    }
    cl->api.clReleaseEvent(event);
    return true;
}

static bool add_time(const struct opencl *cl, void *event, double *ns, struct error *err)
{
    uint64_t start = 0;
    uint64_t end = 0;
    int status = event_status(cl, event);
    if (status == CL_SUCCESS) {
        status = cl->api.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start,
                                                 &start, NULL);
    }
    if (status == CL_SUCCESS) {
        status = cl->api.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end,
                                                 NULL);
    }
    *ns += (double)(end - start);
    return opencl_check(status, ERROR_INPUT, "running the kernel", err);
}

static bool opencl_run(void *gpu, void *loaded, const struct gpu_call *call, size_t calls,
                       double *ns, struct error *err)
{
    const struct opencl *cl = gpu;
    void *kernel = ((const struct opencl_kernel *)loaded)->kernel;
    void **events = xcalloc(calls, sizeof *events);
    bool ok = bind(cl, kernel, call, err);
    for (size_t i = 0; ok && i < calls; i++) {
        ok = enqueue(cl, kernel, call, &events[i], err);
    }
    ok = ok && opencl_check(cl->api.clFinish(cl->queue), ERROR_INPUT, "running the kernel", err);
    *ns = 0;
    for (size_t i = 0; i < calls && events[i]; i++) {
        ok = ok && add_time(cl, events[i], ns, err);
        cl->api.clReleaseEvent(events[i]);
    }
    free(events);
    return ok;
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
