// The lines that follow a source, to give one of its functions a global symbol.
#pragma once

#include "toolchain/cpu/entry.h"

// The symbol takes the spec's args as a C function does. To be freed.
NEVER_NULL char *export_source(const struct host *host, const struct settings *settings,
                               const struct language *language, const struct entry_plan *plan);
