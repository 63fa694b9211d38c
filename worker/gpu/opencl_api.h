// The part of OpenCL 1.2 that we call. Every object is a `void *`.
#pragma once

#include "base/symbols.h"
#include "worker/gpu/gpu.h"

enum {
    CL_SUCCESS = 0,
    CL_RUNNING = 1,
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_USE_HOST_PTR = 1 << 3,
    CL_PLATFORM_NAME = 0x0902,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_VENDOR_ID = 0x1001,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101E,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_PLATFORM = 0x1031,
    CL_DEVICE_UUID_KHR = 0x106A,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_NUM_ARGS = 0x1191,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
    CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2,
    CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283,
    CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD = 0x4031,
    CL_DEVICE_BOARD_NAME_AMD = 0x4038,
};

#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFU

// clang-format off
#define OPENCL_CALLS(X) \
    X(int, clGetPlatformIDs, (unsigned, void **, unsigned *)) \
    X(int, clGetPlatformInfo, (void *, unsigned, size_t, void *, size_t *)) \
    X(int, clGetDeviceIDs, (void *, uint64_t, unsigned, void **, unsigned *)) \
    X(int, clGetDeviceInfo, (void *, unsigned, size_t, void *, size_t *)) \
    X(void *, clCreateContext, (const intptr_t *, unsigned, void *const *, void *, void *, int *)) \
    X(void *, clCreateCommandQueue, (void *, void *, uint64_t, int *)) \
    X(void *, clCreateBuffer, (void *, uint64_t, size_t, void *, int *)) \
    X(int, clReleaseMemObject, (void *)) \
    X(int, clEnqueueWriteBuffer, \
      (void *, void *, unsigned, size_t, size_t, const void *, unsigned, void *const *, void **)) \
    X(int, clEnqueueReadBuffer, \
      (void *, void *, unsigned, size_t, size_t, void *, unsigned, void *const *, void **)) \
    X(int, clEnqueueCopyBuffer, \
      (void *, void *, void *, size_t, size_t, size_t, unsigned, void *const *, void **)) \
    X(void *, clCreateProgramWithSource, \
      (void *, unsigned, const char *const *, const size_t *, int *)) \
    X(int, clBuildProgram, (void *, unsigned, void *const *, const char *, void *, void *)) \
    X(int, clGetProgramBuildInfo, (void *, void *, unsigned, size_t, void *, size_t *)) \
    X(int, clReleaseProgram, (void *)) \
    X(void *, clCreateKernel, (void *, const char *, int *)) \
    X(int, clGetKernelInfo, (void *, unsigned, size_t, void *, size_t *)) \
    X(int, clGetKernelWorkGroupInfo, (void *, void *, unsigned, size_t, void *, size_t *)) \
    X(int, clSetKernelArg, (void *, unsigned, size_t, const void *)) \
    X(int, clReleaseKernel, (void *)) \
    X(int, clEnqueueNDRangeKernel, (void *, void *, unsigned, const size_t *, const size_t *, \
                                    const size_t *, unsigned, void *const *, void **)) \
    X(int, clFlush, (void *)) \
    X(int, clFinish, (void *)) \
    X(int, clGetEventInfo, (void *, unsigned, size_t, void *, size_t *)) \
    X(int, clGetEventProfilingInfo, (void *, unsigned, size_t, void *, size_t *)) \
    X(int, clReleaseEvent, (void *))
// clang-format on

struct opencl_api {
    OPENCL_CALLS(SYMBOL_MEMBER)
};

// An open device.
struct opencl {
    struct opencl_api api;
    void *device;
    struct gpu_unit unit;
    void *context;
    void *queue;
    size_t allocations;
};

// Unless `status` is success, sets an error of this kind that names the call and the status.
bool opencl_check(int status, enum error_kind kind, const char *call, struct error *err);

struct opencl_program {
    void *program;
    void **kernels;
    size_t kernel_count;
    bool sees_grid; // It may ask how many work-groups there are.
};

// opencl.c
bool opencl_bind(const struct opencl *cl, const struct opencl_program *program,
                 const struct gpu_call *call, struct error *err);

// opencl_run.c
bool opencl_rehearse(void *gpu, void *loaded, struct gpu_calls calls, struct error *err);
bool opencl_run(void *gpu, void *loaded, struct gpu_calls calls, size_t repeats, double *ns,
                struct error *err);

// opencl_devices.c
bool opencl_list(struct gpu_units *out, struct error *err);
void *opencl_open(size_t index, struct error *err);

// opencl_memory.c
void *opencl_allocate(void *gpu, size_t size, struct error *err);
void opencl_release(void *gpu, void *opaque);
bool opencl_upload(void *gpu, void *to, size_t offset, const void *from, size_t size,
                   struct error *err);
bool opencl_download(void *gpu, void *from, size_t offset, void *to, size_t size,
                     struct error *err);
bool opencl_copy(void *gpu, void *to, void *from, size_t size, struct error *err);

// What clSetKernelArg() takes for a buffer.
void *const *opencl_handle(const void *buffer);
