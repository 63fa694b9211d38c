// Where a function's variables are read and written. Each answer errs on the safe side.
#pragma once

#include "loops/parse/tree.h"

// A use of a scalar or a pointer that does more than read it: `x = 1`, `x++`, `&x`.
bool flow_may_write(const struct c_node *use);

// Among the nodes with these numbers.
bool flow_is_written(const struct c_symbol *symbol, size_t first, size_t last);

// Neither static, nor at file scope, nor volatile, and no pointer can reach it.
bool flow_is_private(const struct c_symbol *symbol);

// The address in an array or pointer is used for more than to reach an element.
bool flow_address_escapes(const struct c_symbol *symbol);

// The variable to which `x = value` or a declaration gives a value, or null.
struct c_symbol *flow_defined(const struct c_node *node, const struct c_node **value);

// The one such node from which `use` has its value, or null. All that can run between the two has
// numbers up to `*last`.
const struct c_node *flow_definition(const struct c_forest *forest, const struct c_node *use,
                                     size_t *last);
bool flow_is_read_after(const struct c_forest *forest, const struct c_symbol *symbol,
                        const struct c_node *loop);

bool flow_is_loop(const struct c_node *node);

// A `break`, `return` or `goto` that leaves the statement, or a label that enters it. Or null.
const struct c_node *flow_jump(const struct c_forest *forest, const struct c_node *statement);
