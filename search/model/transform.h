// The transforms of one of a knob's features. Each may become a column.
#pragma once

#include "search/model/relevance.h"
#include "space/space.h"

// A feature, and what can be told about it from the space alone.
struct feature_info {
    struct feature feature;
    bool two_valued;
    bool enumerated;  // Its values are 0, 1, 2...: more likely the names of methods than sizes.
    bool only_powers; // Of two.
    bool is_part;     // Of a knob that has several.
    bool outermost;   // The first level of a split, which the other levels determine.
    bool innermost;   // Its last level, or the loop that an order lists last.
};

struct transform {
    // Its column for this feature, without a group. All zero where it does not apply.
    struct column (*column)(const struct feature_info *info);

    // Values that differ by one or more are simply different.
    float (*value)(const struct feature *feature, double value);
};

enum {
    TRANSFORM_PLACE,
    TRANSFORM_LABEL,
    TRANSFORM_POWER,
    TRANSFORM_MIDDLE,
    TRANSFORM_COUNT
};

extern const struct transform transforms[TRANSFORM_COUNT];

// True for a small size that is no mere power of two, as are the sides of a register tile.
bool feature_counts_registers(const struct feature_info *info);

// How many doublings the feature's range spans, if it is a size that multiplies the work that one
// step of a kernel does; else 0.
float feature_doublings(const struct feature_info *info);
