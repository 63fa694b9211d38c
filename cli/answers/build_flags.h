// A kernel's flags, for a build that runs in any folder and is not ours.
#pragma once

#include "space/spec/spec.h"

// Each appends options for a compiler's driver. `flags` are from toolchain_flags().
void build_flags_to_compile(const struct spec *spec, const struct strings *flags,
                            struct strings *out);
void build_flags_to_link(const struct spec *spec, const struct strings *flags, struct strings *out);
