// The words for a lookup that has no answer. Each of these sets or extends the error.
#pragma once

#include "results/lookup/picker.h"

// Both are false.
bool explain_unknown_kernel(struct store *store, const char *kernel, struct error *err);
bool explain_miss(const struct picker *picker, struct error *err);

// Appends the first few of `shapes`, which are from shape_json(), a line each.
void explain_list_shapes(const struct strings *shapes, struct error *err);
