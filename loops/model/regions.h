// Divides a function into regions, which have models, and code that is kept as it stands.
#pragma once

#include "loops/model/temporaries.h"

struct region {
    struct model *model; // With its temporaries applied.
    struct webs temporaries;
    unsigned line;
};

struct regions {
    struct region *items; // In the source's order.
    size_t count;
    struct obstacle *obstacles; // Of the loops that are kept.
    size_t obstacle_count;
};

struct regions regions_find(isl_ctx *isl, const struct ir_function *function);

// The model of the statements that span these bytes, without temporaries. Null if there is none.
struct model *region_at(isl_ctx *isl, const struct ir_function *function, size_t begin, size_t end);

// Whether code that is kept names the variable, so that a pointer may have been changed.
bool function_may_change(const struct ir_function *function, const struct ir_variable *variable);
