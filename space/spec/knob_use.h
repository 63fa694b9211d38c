// Finds knobs that would change nothing, and macros that would break the source.
#pragma once

#include "space/spec/spec.h"

// `source` is all that is compiled into a candidate, or null.
void knob_use_warn(const struct spec *spec, const char *source, struct strings *warnings);

// True if more than SPACE_MANY_KNOBS knobs are a compiler's flags, or a command's options.
bool spec_has_many_flags(const struct spec *spec, const struct space *space);
