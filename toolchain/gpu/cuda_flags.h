// A spec's flags, which users write for nvcc, as a compiler of one cubin takes them.
#pragma once

#include "base/text.h"

// Appends them, with one architecture, and without those that concern only host code. `device` is
// the GPU's own architecture, such as "sm_90".
void cuda_flags_for_cubin(const struct strings *flags, const char *device, struct strings *out);

// Appends them all, and `device` if they name no architecture and it is not null.
void cuda_flags_for_object(const struct strings *flags, const char *device, struct strings *out);

// True if one of them changes what device code means, and NVRTC lacks it.
bool cuda_flags_need_nvcc(const struct strings *flags);
