// A kernel's flags, for a build that runs in any folder and is not ours.
#pragma once

#include "results/ship/query.h"

// Each appends options for a compiler's driver. `flags` are from toolchain_flags().
void build_flags_to_compile(const struct spec *spec, const struct strings *flags, const char *abi,
                            struct strings *out);
void build_flags_to_link(const struct spec *spec, const struct strings *flags, struct strings *out);

// Notes which compiler to build with, if a knob chose it.
void build_flags_note_compiler(struct query *query, const struct answer *answer,
                               const struct pick *pick);

// Appends the compiler flags that knobs choose, if the spec has any. A store is not trusted to give
// them, so for a NAME that is an error.
bool build_flags_of_knobs(const struct query *query, const struct answer *answer,
                          const struct pick *pick, struct strings *out, struct error *err);
