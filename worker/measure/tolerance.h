// How far a real output may stray from the expected one: far enough for a sum in another order,
// and not for a sum that lacks a term.
#pragma once

#include "base/workload.h"

// An element passes within rtol * |expected| + atol.
struct tolerance {
    double rtol;
    double atol;
};

// What the inputs say about the sums in a kernel. Starts as {0}.
struct input_survey {
    bool has_negatives;
    double magnitude; // The highest typical one among the real inputs.
    uint64_t longest; // In elements.
};

void input_survey_add(struct input_survey *survey, const struct workload_arg *arg,
                      const void *data);

// The arg's own settings, and for those that it lacks, ones that suit the `expected` elements.
struct tolerance tolerance_choose(const struct workload_arg *arg, const void *expected,
                                  const struct input_survey *inputs);
