// Kernel Tuner defines the launch's sizes as macros, and kernels that were written for it use them.
#pragma once

#include "space/spec/spec.h"

// If a GPU kernel's flags define kernel_tuner, appends "grid_size_x=4", "block_size_x=32" and so on
// for all three axes. Names that `macros` or an arg already has are left out.
void launch_macros_add(const struct spec *spec, const struct space *space, const uint32_t *config,
                       struct strings *macros);

// Appends the names that the spec's flags define with -D.
void spec_flag_macros(const struct spec *spec, struct strings *out);
