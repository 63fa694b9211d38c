// Reads #include directives.
#pragma once

#include "space/spec/tokens.h"

enum include_kind {
    INCLUDE_QUOTED,   // #include "name", or #embed.
    INCLUDE_ANGLED,   // #include <name>
    INCLUDE_COMPUTED, // #include MACRO, which has no name.
    INCLUDE_DEFINED,  // #define MACRO "name"
};

struct include {
    enum include_kind kind;
    char *name;      // To be freed.
    const char *end; // In the text, just after the name's closing mark.
};

// Reads the next one from `*at`, within `text`, and moves past it. False at the end. It obeys
// neither conditions nor comments, so that it misses none, even in a script that writes C.
bool include_next(const struct text *text, const char **at, struct include *out);

// The one that starts at this token, if one does.
bool include_at(const struct c_token *token, struct include *out);
