// Takes from one tuned shape's tasks the configurations that suit the asked shape.
#pragma once

#include "base/map.h"
#include "results/lookup/state.h"

// Why a shape gave nothing. A later reason says more than an earlier one.
enum miss {
    MISS_UNTUNED,
    MISS_OTHER_VERSION,
    MISS_NO_OK_TRIAL,
    MISS_NONE_VALID,
    MISS_OLD_COMPILER,
    MISS_PAST_LIMITS,
    MISS_DOUBTED,
};

struct picker {
    struct lookup *lookup;
    enum lookup_reach reach;
    size_t top;
    struct answer *answer;       // Its shape and space are set.
    struct map failed;           // Configurations that are known to fail on the asked shape.
    enum miss miss;              // Of the asked shape.
    struct strings limits;       // Those in force.
    struct outcome nearest_miss; // Of the trials that are past them.
    double least_excess;
};

// `tuned` is a shape_json(): the asked shape's first, and then others' if `borrowed`. Finding no
// pick is not an error.
bool picker_shape(struct picker *picker, const char *tuned, bool borrowed, struct error *err);
