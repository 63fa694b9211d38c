// What compiling a CUDA kernel to measure it has in common with compiling it to ship it.
#pragma once

#include "toolchain/gpu/cuda_compiler.h"
#include "toolchain/gpu/gpu.h"

// With its macros after the headers that the compiler itself includes, which a -DN would break.
bool cuda_write_source(const struct cuda_compiler *compiler, struct attempt *attempt,
                       const struct gpu_source *source, const char *path);
