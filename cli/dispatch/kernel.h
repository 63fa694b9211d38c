// Compiles one variant's sources, for a user's program.
#pragma once

#include "cli/dispatch/workshop.h"

// Appends an object in the workshop's folder for each source, and adds to the settings' flags. If
// the kernel `is_wrapped` in a function of ours, it also finds the variant's result type.
bool kernel_compile(struct workshop *shop, struct variant *variant, struct settings *settings,
                    bool is_wrapped, struct strings *objects);
