// The values that a starter spec gives its knobs.
#pragma once

#include "cli/init/plan.h"

// A switch takes each of its cases. A size takes its default and two doublings to each side.
void plan_knob(struct starter_plan *plan, const struct open_macro *macro);

// Adds a knob for the number of OpenMP threads.
void plan_threads(struct starter_plan *plan);
