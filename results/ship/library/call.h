// What a call of a variant needs that its caller cannot know, as statements in C.
#pragma once

#include "results/ship/library/library.h"

// False if the kernel can be called directly.
bool call_needs_preparing(const struct spec *spec);

// Appends the guards on literals, the scalars and scratch that knobs decide, and the threads.
bool call_prepare(const struct variant *variant, struct text *out, struct error *err);
