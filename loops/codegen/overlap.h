// The run-time test that a region's arrays are as separate as its dependences assume.
#pragma once

#include "loops/codegen/scope.h"

// Declares the arrays' bounds, and adds a condition for each pair that might overlap.
void overlap_add_conditions(const struct code_scope *top, struct strings *conditions);
