// A spec's args as the parameters of a C function, for the code that we write around a kernel.
#pragma once

#include "toolchain/cpu/host.h"

// Appends the macros TUNE_RESULT and TUNE_PARAMETERS, in which parameter N is `tune_N`, and if it
// is passed by value has the type `tune_type_N`. Unless `returns`, an arg that stands for the
// result is ignored, and the result is `otherwise`.
void parameters_define(const struct spec *spec, const struct settings *settings, bool returns,
                       const char *otherwise, struct text *out);
