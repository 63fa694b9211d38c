// libclang before version 17 does not tell which operator a node is, and the source cannot where
// macros supply it. So each function is printed without macros after the source, which is parsed
// again, and the operator is what stands between the copy's operands.
#pragma once

#include "loops/parse/tree.h"

// Sets `op` throughout the forest. `source` is the unit's, perhaps with additions. Gives the second
// parse, or null.
struct c_unit *c_forest_find_operators(struct c_forest *forest, const char *source);
