// The ways in which the model looks at one of a knob's features. Each may become a column.
#pragma once

#include "search/model/relevance.h"
#include "space/space.h"

// A feature, and what can be told about it from the space alone.
struct trait {
    struct feature feature;
    bool two_valued;
    bool enumerated; // Its values are 0, 1, 2...: more likely the names of methods than sizes.
    bool outermost;  // The first level of a split, which the other levels determine.
};

struct aspect {
    // Its column for this trait, without a group. All zero where it does not apply.
    struct column (*column)(const struct trait *trait);

    // Values that differ by one or more are simply different.
    float (*value)(const struct feature *feature, double value);
};

enum {
    ASPECT_PLACE,
    ASPECT_LABEL,
    ASPECT_POWER,
    ASPECT_MIDDLE,
    ASPECT_COUNT
};

extern const struct aspect aspects[ASPECT_COUNT];

// How many doublings the trait's range spans, if it is a size that multiplies the work that one
// step of a kernel does; else 0.
float trait_doublings(const struct trait *trait);
