// The bytes of a kernel's code and constants.
#pragma once

#include <stdint.h>

#include "base/text.h"

// Counts the first `count` objects, which are the kernel's own. If one holds no machine code yet,
// as with -flto, or is an archive, of which the linker takes a part, it counts the `artifact`.
uint64_t code_size_of(const struct strings *objects, size_t count, const struct text *artifact);
