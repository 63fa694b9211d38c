// Compiles only if our list of the driver's calls and constants agrees with NVIDIA's header.
#include <cuda.h>
#include <type_traits>

#include "worker/gpu/cuda_calls.h"

#define CHECK_CONSTANT(name, value) static_assert(name == value, #name);
#define CHECK_CALL(result, name, parameters) \
    static_assert(std::is_same<decltype(name), result parameters>::value, #name);

CUDA_CONSTANTS(CHECK_CONSTANT)
CUDA_CALLS(CHECK_CALL)
