// From a function's definition to the IR.
#pragma once

#include "loops/ir/ir.h"
#include "loops/parse/tree.h"

// Fails unless the unit is C, and itself defines `name` without an error.
struct ir_function *function_read(const struct c_unit *unit, const char *name, struct error *err);
