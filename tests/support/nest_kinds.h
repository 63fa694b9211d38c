// One nest of each kind that has a schedule of its own.
#pragma once

#include "tests/support/nest.h"

struct kind {
    struct nest nest;
    const char *knob; // Part of a knob, or of a form, that its space must have.
    const char *code; // Part of the code of that form.
};

extern const struct kind kinds[];
extern const size_t kind_count;

// Checks that, and compares some random schedules of the form with the nest.
void kind_check(const struct kind *kind, int schedules, const char *compiler, const char *runner);
