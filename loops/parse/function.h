// From a function's definition to the IR.
#pragma once

#include "loops/ir/ir.h"
#include "loops/parse/tree.h"

// For the scheduler. Fails unless the unit is C, and itself defines `name` without an error.
struct ir_function *function_read(const struct c_unit *unit, const char *name, struct error *err);

// Only the variables and the body, of a forest whose operators have been found.
NEVER_NULL struct ir_function *function_of_tree(const struct c_forest *forest,
                                                const struct c_node *root, bool substitutes_all);
