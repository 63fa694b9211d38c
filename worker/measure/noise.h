// Finds the outputs that are nothing but amplified rounding error, as the last columns are when a
// matrix of lower rank is orthogonalised. No other order of operations could repeat them.
#pragma once

#include "worker/measure/dataset.h"

// `up` and `down` are what the reference gave when it was disturbed in its last bits. Marks the
// elements that this upset as unstable, unless that would leave next to nothing to compare. There
// it sets both to the expected value, so that noise does not widen the tolerance of the rest.
void noise_note(struct dataset_arg *arg, void *up, void *down);

// Widens the tolerance of a kernel that amplifies its own roundings. `up` and `down` are what the
// reference gave when every operation rounded that way.
void noise_allow_amplified(struct dataset_arg *arg, const void *up, const void *down);

// How many are marked.
size_t noise_count(const struct dataset_arg *arg);

// True if a live output is not finite where it is marked. Noise can come to exactly zero and be
// divided by, and NaN then spreads beyond what is marked.
bool noise_may_explain_nan(const struct dataset *dataset);
