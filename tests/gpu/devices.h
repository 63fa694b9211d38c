// The devices that `./dev test --gpu` tries: the first GPU of each back end. With TUNE_TEST_DEVICE,
// it is the first device whose name has that in it, which may be a processor.
#pragma once

#include "worker/gpu/gpu.h"

struct test_device {
    const struct gpu_ops *ops;
    struct gpu_unit unit;
    char *option;  // "--device 'KIND'", or null if there is none.
    char *absence; // Then, why.
};

// `backend` is "cuda" or "opencl". It lasts as long as the program.
struct test_device test_device_find(const char *backend);
