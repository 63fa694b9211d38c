// Finds the devices of every OpenCL platform, and opens one.
#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "worker/gpu/opencl_api.h"

enum {
    MOST_DEVICES = 64,
    LONGEST_ANSWER = 1024,
};

struct device_ids {
    void *items[MOST_DEVICES];
    size_t count;
};

static const struct {
    int status;
    const char *name;
} status_names[] = {
    {-2, "CL_DEVICE_NOT_AVAILABLE"},
    {-3, "CL_COMPILER_NOT_AVAILABLE"},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
    {-5, "CL_OUT_OF_RESOURCES"},
    {-6, "CL_OUT_OF_HOST_MEMORY"},
    {-11, "CL_BUILD_PROGRAM_FAILURE"},
    {-30, "CL_INVALID_VALUE"},
    {-36, "CL_INVALID_COMMAND_QUEUE"},
    {-38, "CL_INVALID_MEM_OBJECT"},
    {-43, "CL_INVALID_BUILD_OPTIONS"},
    {-46, "CL_INVALID_KERNEL_NAME"},
    {-50, "CL_INVALID_ARG_VALUE"},
    {-51, "CL_INVALID_ARG_SIZE"},
    {-54, "CL_INVALID_WORK_GROUP_SIZE"},
    {-55, "CL_INVALID_WORK_ITEM_SIZE"},
    {-61, "CL_INVALID_BUFFER_SIZE"},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE"},
};

bool opencl_check(int status, enum error_kind kind, const char *call, struct error *err)
{
    if (status == CL_SUCCESS) {
        return true;
    }
    const char *name = "an OpenCL error";
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        name = status_names[i].status == status ? status_names[i].name : name;
    }
    error_set(err, kind, "%s gave %s (%d)", call, name, status);
    return false;
}

static bool find_devices(struct opencl_api *api, struct device_ids *out, struct error *err)
{
    static const char *const names[] = {OPENCL_CALLS(SYMBOL_NAME) NULL};
    if (!symbols_load("libOpenCL.so.1", names, api, err)) {
        return error_wrap(err, "no OpenCL loader is installed (Debian: ocl-icd-libopencl1)");
    }
    void *platforms[MOST_DEVICES];
    unsigned count = 0;
    if (api->clGetPlatformIDs(MOST_DEVICES, platforms, &count) != CL_SUCCESS || count == 0) {
        return error_failed(err, "no OpenCL driver is installed: get the GPU's own, or for the "
                                 "processor PoCL (Debian: pocl-opencl-icd)");
    }
    for (unsigned i = 0; i < count && i < MOST_DEVICES; i++) {
        unsigned room = MOST_DEVICES - out->count;
        unsigned found = 0;
        if (api->clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, out->items + out->count,
                                &found) == CL_SUCCESS) {
            out->count += found < room ? found : room;
        }
    }
    return out->count > 0 || error_failed(err, "the OpenCL drivers find no device");
}

// Drivers pad their names with spaces.
static char *ask_text(int (*ask)(void *, unsigned, size_t, void *, size_t *), void *object,
                      unsigned question)
{
    char answer[LONGEST_ANSWER + 1] = "";
    ask(object, question, LONGEST_ANSWER, answer, NULL);
    const char *start = answer + strspn(answer, " ");
    size_t length = strcspn(start, "\r\n");
    while (length > 0 && isspace((unsigned char)start[length - 1])) {
        length--;
    }
    return xstrndup(start, length);
}

static void ask_limits(const struct opencl_api *api, void *id, struct device *out)
{
    size_t threads = 0;
    size_t along[16] = {0};
    uint64_t local_bytes = 0;
    uint64_t cache_bytes = 0;
    uint32_t units = 0;
    api->clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
    api->clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof along, along, NULL);
    api->clGetDeviceInfo(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    api->clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof cache_bytes, &cache_bytes,
                         NULL);
    api->clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    out->limits[DEVICE_MAX_THREADS] = (int64_t)threads;
    for (size_t axis = 0; axis < LAUNCH_AXES; axis++) {
        out->limits[DEVICE_MAX_X + axis] = (int64_t)along[axis];
    }
    out->limits[DEVICE_LOCAL_MEMORY] = (int64_t)local_bytes;
    out->limits[DEVICE_COMPUTE_UNITS] = units;
    out->limits[DEVICE_CACHE] = (int64_t)cache_bytes;
    out->limit_count = DEVICE_LIMIT_COUNT;
}

// AMD's runtime gives the instruction set as the name, the preferred work-group as the largest, and
// the first level as the cache. Nothing gives the last level, which is at most 256 MiB. A board's
// name may be as vague as "AMD Radeon Graphics".
static void correct_for_amd(const struct opencl_api *api, void *id, struct device *device)
{
    const uint32_t AMD = 0x1002;
    uint32_t vendor = 0;
    size_t threads = 0;
    uint64_t memory = 0;
    api->clGetDeviceInfo(id, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    if (vendor != AMD || api->clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, sizeof threads,
                                              &threads, NULL) != CL_SUCCESS) {
        return;
    }
    api->clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    device->limits[DEVICE_MAX_THREADS] = (int64_t)threads;
    device->limits[DEVICE_CACHE] = (int64_t)fmin(256 << 20, (double)memory / 16);
    char *board = ask_text(api->clGetDeviceInfo, id, CL_DEVICE_BOARD_NAME_AMD);
    char *model = xformat("%s%s%s, %" PRId64 " units", board, *board ? " " : "", device->model,
                          device->limits[DEVICE_COMPUTE_UNITS]);
    free(device->model);
    free(board);
    device->model = model;
}

static void describe(const struct opencl_api *api, void *id, size_t index, struct gpu_unit *out)
{
    void *platform = NULL;
    uint64_t type = 0;
    unsigned char uuid[16];
    api->clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    api->clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    out->is_processor = type & CL_DEVICE_TYPE_CPU;
    out->device.model = ask_text(api->clGetDeviceInfo, id, CL_DEVICE_NAME);
    out->device.features = ask_text(api->clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    out->device.driver = ask_text(api->clGetDeviceInfo, id, CL_DRIVER_VERSION);
    ask_limits(api, id, &out->device);
    if (!out->is_processor) {
        correct_for_amd(api, id, &out->device);
    }
    out->lock_name =
        api->clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS
            ? gpu_uuid_name(uuid)
            : xformat("%s %zu", out->device.model, index);
}

bool opencl_list(struct gpu_units *out, struct error *err)
{
    struct opencl_api api;
    struct device_ids ids = {0};
    if (!find_devices(&api, &ids, err)) {
        return false;
    }
    for (size_t i = 0; i < ids.count; i++) {
        describe(&api, ids.items[i], i, ARRAY_PUSH(out->items, out->count));
    }
    return true;
}

static bool open_device(struct opencl *cl, size_t index, struct error *err)
{
    struct device_ids ids = {0};
    if (!find_devices(&cl->api, &ids, err)) {
        return false;
    }
    if (index >= ids.count) {
        return error_failed(err, "OpenCL device %zu is gone", index);
    }
    cl->device = ids.items[index];
    describe(&cl->api, cl->device, index, &cl->unit);
    int status;
    cl->context = cl->api.clCreateContext(NULL, 1, &cl->device, NULL, NULL, &status);
    if (!opencl_check(status, ERROR_FAILED, "clCreateContext", err)) {
        return false;
    }
    cl->queue =
        cl->api.clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &status);
    return opencl_check(status, ERROR_FAILED, "clCreateCommandQueue", err);
}

void *opencl_open(size_t index, struct error *err)
{
    struct opencl cl = {0};
    return open_device(&cl, index, err) ? xmemdup(&cl, sizeof cl) : NULL;
}
