// Learns what macros, typedefs and constants come to, from declarations added to the source.
#pragma once

#include "loops/ir/ir.h"
#include "loops/parse/unit.h"

// The unit's source, to be parsed again, with probes of `names` at that offset.
NEVER_NULL char *probes_insert(const struct c_unit *unit, size_t offset,
                               const struct strings *names);

// Null unless name number `index` is a constant number; a type.
struct ir_expr *probes_value(const struct c_unit *probed, size_t index);
char *probes_type(const struct c_unit *probed, size_t index);
