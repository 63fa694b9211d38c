// Analyses the loops of a spec that has "schedule": "auto", with tune-parse and tune-loops.
#pragma once

#include "space/spec/spec.h"

// Adds to the spec an analysis for each set of macros among these shapes that lacks one. It does
// nothing to any other spec. The spec's version is complete only after the first call.
bool spec_derive(struct spec *spec, const struct spec_shape *shapes, size_t count,
                 struct error *err);

// Appends a line for each part of the entry that is kept as it stands: "gemm.c:12: ...".
void spec_derived_notes(const struct spec *spec, const struct shape *shape, struct strings *out);
