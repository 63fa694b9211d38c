// Lets many builds of one source live in one program.
#pragma once

#include "cli/dispatch/variant_builder.h"

// Copies `objects` into the library's folder, as the variant's. Each global name that they define
// gains its suffix, C++'s inline functions included, and their constructors no longer run unasked.
bool isolate_objects(struct variant_builder *shop, const struct strings *objects,
                     struct variant *variant);
