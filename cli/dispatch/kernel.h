// Compiles one variant's sources, for a user's program.
#pragma once

#include "cli/dispatch/variant_builder.h"

// Appends an object in the variant builder's folder for each source, and adds to the settings'
// flags. If the kernel `is_wrapped` in a function of ours, it also finds the variant's result type.
bool kernel_compile(struct variant_builder *shop, struct variant *variant,
                    struct settings *settings, bool is_wrapped, struct strings *objects);
