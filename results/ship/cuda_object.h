// A CUDA kernel's sources in one configuration, with any host code in them, as an object file.
#pragma once

#include "results/ship/handover.h"

// Compiles the first pick with nvcc, for the GPU that it was tuned on unless the spec's flags name
// architectures.
bool cuda_object_write(struct handover *handover, const struct answer *answer, const char *path,
                       struct error *err);
