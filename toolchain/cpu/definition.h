// Finds a function's definition among a source's tokens. It takes microseconds, as it must for each
// generated source, and so knows nothing of what macros hide.
#pragma once

#include "base/text.h"

enum definition {
    DEFINITION_NONE,
    DEFINITION_EXPORTED, // It surely has a global symbol of its own name.
    DEFINITION_OTHER,    // It may be static, inline, or of C++'s linkage.
};

enum definition definition_of(const char *source, const char *name, bool is_cxx);

// True for the words that stand before a bracket and a block, as a definition's name does.
bool definition_is_keyword(const char *name);

// Appends the names of the parameters of the source's templates.
void definition_template_parameters(const char *source, struct strings *out);

// True if `name` stands in the source's code.
bool definition_mentions(const char *source, const char *name);
