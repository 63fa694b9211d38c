// The maths library's functions on vectors.
#pragma once

#include "loops/codegen/scope.h"

// `arguments` are variables that hold vectors.
const char *maths_call(const struct code_scope *scope, struct ir_type type, const char *function,
                       const struct strings *arguments);
