// Launches and times OpenCL kernels. Each has events of its own, so no gap between two counts.
#include "base/clock.h"
#include "worker/gpu/opencl_api.h"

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
// smallest launch that is alike in those is enough, unless the kernel could tell, or a later one
// could be misled by what it leaves undone.
bool opencl_rehearse(void *gpu, void *loaded, struct gpu_calls calls, struct error *err)
{
    const uint64_t WIDE = 65536;
    const struct opencl *cl = gpu;
    const struct opencl_program *program = loaded;
    for (size_t i = 0; i < calls.count; i++) {
        struct gpu_call brief = calls.items[i];
        bool is_whole = program->sees_grid || i + 1 < calls.count;
        for (size_t axis = 0; !is_whole && axis < brief.local.count; axis++) {
            uint64_t wide = (WIDE - 2) / brief.local.sizes[axis] + 1;
            brief.groups.sizes[axis] = brief.groups.sizes[axis] >= wide ? wide : 1;
        }
        void *event;
        if (!opencl_bind(cl, program, &brief, err) ||
            !enqueue(cl, program->kernels[brief.kernel], &brief, &event, err)) {
            return false;
        }
        cl->api.clFlush(cl->queue);
        while (event_status(cl, event) > CL_RUNNING) {
            clock_sleep_ms(1);
        }
        cl->api.clReleaseEvent(event);
    }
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

bool opencl_run(void *gpu, void *loaded, struct gpu_calls calls, size_t repeats, double *ns,
                struct error *err)
{
    const struct opencl *cl = gpu;
    const struct opencl_program *program = loaded;
    size_t count = repeats * calls.count;
    void **events = xcalloc(count, sizeof *events);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const struct gpu_call *call = &calls.items[i % calls.count];
        ok = (i >= calls.count || opencl_bind(cl, program, call, err)) &&
             enqueue(cl, program->kernels[call->kernel], call, &events[i], err);
    }
    ok = ok && opencl_check(cl->api.clFinish(cl->queue), ERROR_INPUT, "running the kernel", err);
    *ns = 0;
    for (size_t i = 0; i < count && events[i]; i++) {
        ok = ok && add_time(cl, events[i], ns, err);
        cl->api.clReleaseEvent(events[i]);
    }
    free(events);
    return ok;
}
