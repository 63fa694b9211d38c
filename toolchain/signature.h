// Compares a C or C++ function's parameters with a spec's args, by reading the source. What macros
// and typedefs hide from it passes.
#pragma once

#include "space/spec/spec.h"

// Fails, with an input error, only if `source` defines `entry` and every definition disagrees.
bool signature_check(const struct spec *spec, const char *source, const char *entry,
                     struct error *err);
