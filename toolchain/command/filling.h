// What a configuration puts in place of each "{NAME}" in a spec's steps.
#pragma once

#include "space/spec/spec.h"

struct filling {
    struct strings values;      // "NAME=value".
    struct strings nulls;       // "{NAME}" for each knob that is null.
    struct strings environment; // The spec's, filled in.
};

struct filling filling_for(const struct problem *problem, const uint32_t *config);
void filling_clear(struct filling *filling);

// An argument stays one argument, whatever a knob puts in it.
struct strings filling_argv(const struct filling *filling, const struct spec *spec,
                            const struct strings *step);
