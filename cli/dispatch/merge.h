// Covers one processor's tuned shapes with few variants.
#pragma once

#include "cli/dispatch/library.h"

// `answers` has one for each of the library's shapes, without picks where it is untuned. A variant
// gets a shape only if it was measured there, and took at most `tolerance` longer than the winner.
bool merge_winners(struct library *library, size_t processor, const struct answer *answers,
                   double tolerance, struct error *err);
