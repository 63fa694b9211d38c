// How far a real output may stray from the expected one: far enough for a sum in another order,
// and not for a sum that lacks a term.
#pragma once

#include "schema/records/workload.h"

enum {
    TOLERANCE_FEW_OUTPUTS = 32,       // Too few to have a spread.
    TOLERANCE_FEW_OUTPUTS_ROUNDS = 4, // One nudge may happen to move a lone output very little.
};

// What the inputs say about the sums in a kernel. Starts as {0}.
struct input_survey {
    bool has_negatives;
    uint64_t longest; // In elements.
};

// An element passes within rtol * |expected| + atol.
struct tolerance {
    double rtol;
    double atol;

    // Of the expected elements that are finite and not zero:
    double typical; // the median magnitude,
    double large;   // the magnitude that a tenth exceed,
    double count;   // and about how many there are.
    double terms;   // About how many inputs each of them may sum.

    // For structs, whose members' tolerances are chosen as they are compared:
    struct input_survey inputs;
    bool is_inherited;
};

void input_survey_add(struct input_survey *survey, const struct workload_arg *arg,
                      const void *data);

// The arg's own settings, and for those that it lacks, what the `expected` elements alone justify.
struct tolerance tolerance_choose(const struct workload_arg *arg, const void *expected,
                                  const struct input_survey *inputs);

// Widens it for an element that moves by `sensitivity` times a small relative change of the inputs.
void tolerance_allow_sensitivity(struct tolerance *tolerance, const struct workload_arg *arg,
                                 double expected, double sensitivity);

// A relative change of an input: well above a rounding, and small enough for most functions to be
// straight within it. 0 for integers.
double tolerance_nudge(enum element_type type);

// Widens it by the outputs that inputs gave when changed by `nudge`, and then the other way.
void tolerance_allow_nudged(struct tolerance *tolerance, const struct workload_arg *arg,
                            const void *expected, const void *up, const void *down, double nudge);

// Widens it for an element that moves by `up` and `down` when every operation rounds that way.
void tolerance_allow_rounding(struct tolerance *tolerance, const struct workload_arg *arg,
                              double expected, double up, double down);

// The same where rounding has `moved` an element further than it can move a sum, as a recurrence
// that cancels does. It allows at most `most` of the element's size.
void tolerance_allow_amplified(struct tolerance *tolerance, const struct workload_arg *arg,
                               double expected, double moved, double most);

// Widens one for other inputs or sizes by what was allowed on the `tuned` ones, to scale.
void tolerance_inherit(struct tolerance *tolerance, const struct workload_arg *arg,
                       const struct tolerance *tuned);
