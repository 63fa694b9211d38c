// The header of macros that `tune emit` writes.
#pragma once

#include "results/lookup/lookup.h"

// Appends the first pick's macros under a comment that says where they came from, and which `flags`
// go with them. An answer with no device is the spec's default. No date or path goes in.
bool header_write(struct text *out, const struct answer *answer, const struct strings *flags,
                  struct error *err);
