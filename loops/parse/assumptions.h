// What the IR has taken macros, typedefs and constants to mean, as conditions that C can check.
#pragma once

#include "loops/parse/reader.h"

// The user's own macros, typedefs and constants on which the forest's functions rest.
struct strings assumptions_names(const struct c_forest *forest, const struct c_node *root);

// Adds to the reader's function. `probed` is the unit parsed with probes of `names`.
void assumptions_list(const struct c_reader *reader, const struct c_unit *probed,
                      const struct strings *names);
