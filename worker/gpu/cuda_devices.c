// Finds NVIDIA's GPUs through the driver, and opens one.
#include "worker/gpu/cuda_api.h"

static const CUdevice_attribute limit_attributes[DEVICE_LIMIT_COUNT] = {
    [DEVICE_MAX_THREADS] = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
    [DEVICE_MAX_X] = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
    [DEVICE_MAX_Y] = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
    [DEVICE_MAX_Z] = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
    [DEVICE_LOCAL_MEMORY] = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
    [DEVICE_COMPUTE_UNITS] = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    [DEVICE_CACHE] = CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
};

bool cuda_check(const struct cuda *cuda, CUresult result, enum error_kind kind, const char *call,
                struct error *err)
{
    if (result == CUDA_SUCCESS) {
        return true;
    }
    const char *name = NULL;
    const char *meaning = NULL;
    cuda->api.cuGetErrorName(result, &name);
    cuda->api.cuGetErrorString(result, &meaning);
    error_set(err, kind, "%s gave %s (%u): %s", call, name ? name : "an error", result,
              meaning ? meaning : "no reason is given");
    return false;
}

static bool start_driver(struct cuda *cuda, struct error *err)
{
    static const char *const names[] = {CUDA_CALLS(SYMBOL_NAME) NULL};
    if (!symbols_load("libcuda.so.1", names, &cuda->api, err)) {
        return error_wrap(err, "NVIDIA's driver is not installed");
    }
    return cuda_call(cuda, ERROR_FAILED, err, cuInit, 0);
}

static bool ask(const struct cuda *cuda, CUdevice device, CUdevice_attribute attribute, int *out,
                struct error *err)
{
    return cuda_call(cuda, ERROR_FAILED, err, cuDeviceGetAttribute, out, attribute, device);
}

static bool describe(const struct cuda *cuda, CUdevice device, struct gpu_unit *out,
                     struct error *err)
{
    char name[200] = "";
    CUuuid uuid = {0};
    int major = 0;
    int minor = 0;
    int version = 0;
    bool ok = cuda_call(cuda, ERROR_FAILED, err, cuDeviceGetName, name, sizeof name - 1, device) &&
              cuda_call(cuda, ERROR_FAILED, err, cuDeviceGetUuid_v2, &uuid, device) &&
              cuda_call(cuda, ERROR_FAILED, err, cuDriverGetVersion, &version) &&
              ask(cuda, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major, err) &&
              ask(cuda, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor, err);
    for (size_t i = 0; ok && i < DEVICE_LIMIT_COUNT; i++) {
        int limit = 0;
        ok = ask(cuda, device, limit_attributes[i], &limit, err);
        out->device.limits[out->device.limit_count++] = limit;
    }
    out->device.model = xstrdup(name);
    out->device.features = xformat("sm_%d%d", major, minor);
    out->device.driver = xformat("%d.%d", version / 1000, version % 1000 / 10);
    out->lock_name = gpu_uuid_name(uuid.bytes);
    return ok;
}

bool cuda_list(struct gpu_units *out, struct error *err)
{
    struct cuda cuda;
    int count = 0;
    bool ok = start_driver(&cuda, err) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuDeviceGetCount, &count) &&
              (count > 0 || error_failed(err, "NVIDIA's driver finds no GPU"));
    for (int i = 0; ok && i < count; i++) {
        CUdevice device;
        ok = cuda_call(&cuda, ERROR_FAILED, err, cuDeviceGet, &device, i) &&
             describe(&cuda, device, ARRAY_PUSH(out->items, out->count), err);
    }
    return ok;
}

void *cuda_open(size_t index, struct error *err)
{
    struct cuda cuda = {0};
    CUdevice device;
    CUcontext context;
    void *released = NULL;
    bool ok = start_driver(&cuda, err) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuDeviceGet, &device, (int)index) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuDevicePrimaryCtxRetain, &context, device) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuCtxSetCurrent, context) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuEventCreate, &cuda.start, CU_EVENT_DEFAULT) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuEventCreate, &cuda.end, CU_EVENT_DEFAULT) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuMemHostAlloc, &released, sizeof(unsigned),
                        CU_MEMHOSTALLOC_DEVICEMAP) &&
              cuda_call(&cuda, ERROR_FAILED, err, cuMemHostGetDevicePointer_v2,
                        &cuda.released_address, released, 0);
    if (ok) {
        cuda.released = released;
        *cuda.released = cuda.ticket;
    }
    return ok ? xmemdup(&cuda, sizeof cuda) : NULL;
}
