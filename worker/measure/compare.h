// Compares an output with what it should be, at the speed of memory where they agree.
#pragma once

#include "worker/measure/tolerance.h"

enum {
    REAL_POISON = 0xff, // In every byte, this is a NaN of every real type.
    INTEGER_POISON = 0xa5,
    LARGE_POISON = 0x7b, // Large, positive and finite in every type.
};

// What each byte of an output starts as, unless it has a start of its own. A check that asks
// whether a difference is too large would pass a NaN.
static inline unsigned char arg_poison(const struct workload_arg *arg)
{
    return !element_infos[arg->type].is_real ? INTEGER_POISON
           : arg->left_to_check              ? LARGE_POISON
                                             : REAL_POISON;
}

struct comparison {
    const struct workload_arg *arg;
    struct tolerance tolerance;
    const void *got;
    const void *expected; // Holds the poison where the output is to be left unwritten.
    const void *start;    // What the output held before the run. Null for REAL_POISON.
    const bool *unstable; // Elements that may have any finite value. May be null.
};

struct mismatch {
    size_t count;
    size_t unwritten; // How many of those still hold their poison.
    size_t worst;     // An index.
};

// Finds none in an output that is left to the check.
struct mismatch compare_output(const struct comparison *comparison);

// The largest difference over the largest expected magnitude, or itself if all that is expected is
// zero. Elements that are not finite, or that are left unwritten, do not count.
double comparison_error(const struct comparison *comparison);

// Names the arg, the worst element, the likely cause and what to do.
void mismatch_describe(const struct comparison *comparison, const struct mismatch *mismatch,
                       struct error *out);

// True if element `index` of `data` is what the output was poisoned with.
bool comparison_is_poison(const struct comparison *comparison, const void *data, size_t index);
