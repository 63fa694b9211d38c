// The untuned shapes on which a variant is checked before it may serve any.
#pragma once

#include "cli/dispatch/library.h"

// Appends, as --shape takes them, shapes that the constraints admit and that tend to expose what a
// kernel assumes: the least, odd ones, the tuned one's neighbours, larger ones, and a few of the
// library's others.
void probes_choose(const struct library *library, const struct variant *variant,
                   struct strings *out);

// The least value of an open variable that an untuned shape may have: 1, unless a tuned one has
// less.
int64_t probes_floor(const struct library *library, const char *variable);
