// CUDA's driver API, and an open device. All work goes to the null stream, which keeps its order.
#pragma once

#include "base/symbols.h"
#include "worker/gpu/cuda_calls.h"
#include "worker/gpu/gpu.h"

typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef void *CUcontext, *CUmodule, *CUfunction, *CUstream, *CUevent;
typedef struct {
    unsigned char bytes[16];
} CUuuid;

#define CUDA_ENUMERATOR(name, value) name = (value),
enum {
    CUDA_CONSTANTS(CUDA_ENUMERATOR)
};

struct cuda_api {
    CUDA_CALLS(SYMBOL_MEMBER)
};

struct cuda {
    struct cuda_api api;
    CUevent start;
    CUevent end;

    // The screen's kernel that holds up the stream until `*released` is the latest ticket.
    CUfunction hold;
    volatile unsigned *released;  // On the host,
    CUdeviceptr released_address; // and as the device sees it.
    unsigned ticket;
};

// Unless `result` is success, sets an error of this kind that names the call and the result.
bool cuda_check(const struct cuda *cuda, CUresult result, enum error_kind kind, const char *call,
                struct error *err);

#define cuda_call(cuda, kind, err, name, ...) \
    cuda_check(cuda, (cuda)->api.name(__VA_ARGS__), kind, #name, err)

struct cuda_program {
    CUmodule module;
    CUfunction *kernels;
    bool has_run;
};

// The dynamic shared memory of one block.
size_t cuda_shared_bytes(const struct gpu_call *call);

// cuda_run.c
bool cuda_run(void *gpu, void *loaded, struct gpu_calls calls, size_t repeats, double *ns,
              struct error *err);

// cuda_devices.c
bool cuda_list(struct gpu_units *out, struct error *err);
void *cuda_open(size_t index, struct error *err);
