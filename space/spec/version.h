// The part of a kernel's version that is written in its spec, rather than in the files it names.
#pragma once

#include "space/spec/spec.h"

// Spellings that mean the same hash the same: "f32" and "float", "M*N" and "M * N", 8 and "8".
void version_add_settings(struct hasher *version, const struct spec *spec);
