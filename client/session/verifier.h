// Compares the outputs that a session's caller reports with those of the default configuration.
#pragma once

#include "base/error.h"
#include "worker/measure/tolerance.h"

struct expected_output {
    struct workload_arg arg;
    struct tolerance tolerance;
    void *data;
    void *nudged; // What the first of a pair of nudges gave, or null.
};

enum verifier_mode {
    VERIFIER_REFERENCE, // The outputs become the expected ones.
    VERIFIER_COMPARE,
    VERIFIER_NUDGED, // They show how sensitive the expected ones are.
};

// Starts with only `rtol` and `atol` set, which are negative to have them derived.
struct verifier {
    double rtol;
    double atol;
    struct expected_output *outputs;
    size_t count;
    struct input_survey inputs;
    unsigned nudges_done;

    // Of the call that is being reported:
    enum verifier_mode mode;
    size_t reported;
    bool is_wrong;
    bool may_be_rounding; // If it is wrong, only finite reals are.
    struct error why;
};

void verifier_begin(struct verifier *verifier, enum verifier_mode mode);
void verifier_add(struct verifier *verifier, const char *name, enum element_type type,
                  const void *data, size_t count);

// False, with `why` set, if the call's outputs are wrong.
bool verifier_end(struct verifier *verifier);

// The next relative change to make to the inputs, or 0 once no more would widen the tolerances.
// They come in pairs of opposite sign.
double verifier_next_nudge(const struct verifier *verifier);
void verifier_clear(struct verifier *verifier);
