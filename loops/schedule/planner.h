// Derives a function's plan from its dependences.
#pragma once

#include "loops/schedule/plan.h"

struct loop_analysis {
    struct plan plan;
    struct obstacle *obstacles; // Why loops are kept as they stand.
    size_t obstacle_count;
};

// `analysis->plan` has its function and options set.
void planner_run(isl_ctx *isl, struct loop_analysis *analysis);
