// Finds the files that a text might include. It obeys neither conditions nor comments, so that it
// misses none, even in the strings of a script that writes C.
#pragma once

#include "base/text.h"

enum include_kind {
    INCLUDE_QUOTED,   // #include "name", or #embed.
    INCLUDE_ANGLED,   // #include <name>
    INCLUDE_COMPUTED, // #include MACRO, which has no name.
    INCLUDE_DEFINED,  // #define MACRO "name"
};

struct include {
    enum include_kind kind;
    char *name; // To be freed.
};

// Reads the next one from `*at`, within `text`, and moves past it. False at the end.
bool include_next(const struct text *text, const char **at, struct include *out);
