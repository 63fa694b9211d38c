// Finds a function's definition among a source's tokens. It takes microseconds, as it must for each
// generated source, and so knows nothing of what macros hide.
#pragma once

#include <stdbool.h>

enum definition {
    DEFINITION_NONE,
    DEFINITION_EXPORTED, // It surely has a global symbol of its own name.
    DEFINITION_OTHER,    // It may be static, inline, or of C++'s linkage.
};

enum definition definition_of(const char *source, const char *name, bool is_cxx);

// True if `name` stands in the source's code.
bool definition_mentions(const char *source, const char *name);
