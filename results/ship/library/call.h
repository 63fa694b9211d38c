// What a call of a variant needs that its caller cannot know, as statements in C.
#pragma once

#include "results/ship/library/library.h"
#include "space/translate.h"

// False if the kernel can be called directly.
bool call_needs_preparing(const struct spec *spec);

// Appends the guards on literals, the scalars and scratch that knobs decide, and the threads.
bool call_prepare(const struct library *library, const struct variant *variant, struct text *out,
                  struct error *err);

// Into the dispatcher's C, in which the open variables are parts of `shape`.
struct translation variant_translation(const struct library *library,
                                       const struct variant *variant);
