// A kernel's flags, for a build that runs in any folder and is not ours.
#pragma once

#include "space/spec/spec.h"

// Each appends options for a compiler's driver. `flags` are from toolchain_flags().
void build_flags_to_compile(const struct spec *spec, const struct strings *flags, const char *abi,
                            struct strings *out);
void build_flags_to_link(const struct spec *spec, const struct strings *flags, struct strings *out);

// Appends the flags, with the paths of headers and their folders made absolute.
void build_flags_resolve_paths(const struct spec *spec, const struct strings *flags,
                               struct strings *out);
