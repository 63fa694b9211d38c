// What the source's own call of the kernel tells: the values that it passes, and how it prepares
// the buffers.
#pragma once

#include "loops/parse/draft/usage.h"

// Adds a function that calls `entry` to the forest, and gives that call. Null if there is none.
const struct c_node *caller_find(struct c_forest *forest, CXCursor entry);

// What an argument comes to when the program is run without options.
bool caller_value(const struct c_forest *forest, const struct c_node *argument, double *out);

// Appends the calls before `call` that fill its buffers, in terms of the kernel's parameters, and
// has `usage` make room for what they write. `sources` gets the other files that they need.
void caller_setup(struct c_forest *forest, const struct c_node *call, struct kernel_usage *usage,
                  struct strings *calls, struct strings *sources);

// Appends the files that define what `function` reaches, found beside the headers that declare it.
// False if one is not there.
bool caller_sources(const struct c_unit *unit, CXCursor function, struct strings *sources);
