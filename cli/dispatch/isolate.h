// Lets many builds of one source live in one program.
#pragma once

#include "cli/dispatch/workshop.h"

// Copies `objects` into the library's folder, as the variant's. Each global name that they define
// gains its suffix, C++'s inline functions included, and their constructors no longer run unasked.
bool isolate_objects(struct workshop *shop, const struct strings *objects, struct variant *variant);
