// Chooses between NVRTC and nvcc.
#pragma once

#include "space/spec/spec.h"

// Lasts until cleared, whatever the result.
struct cuda_compiler {
    char *program; // nvcc, or tune-nvrtc.
    bool is_nvrtc;
    char *version;
    struct strings folders; // The toolkit's headers, which NVRTC has to be shown.
};

// The spec's "compiler". Else NVRTC, which is several times quicker, unless it is missing or the
// sources include the host's headers, which it cannot read.
bool cuda_compiler_choose(struct cuda_compiler *out, const struct spec *spec, struct error *err);
void cuda_compiler_clear(struct cuda_compiler *compiler);
