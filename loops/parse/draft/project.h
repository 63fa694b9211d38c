// How the user's own build compiles a source, from its compile_commands.json.
#pragma once

#include "base/text.h"

struct project_build {
    char *database;            // Its path, or null if none has the source.
    struct strings unreadable; // Databases on the way that libclang refused.
    struct strings flags;      // Those that bear on the code that is made.
    struct strings includes;   // From the source's folder.
};

// `source` is in the current folder. It looks there and in each folder above, and in their `build`
// folders, for the first database that has it.
void project_build_find(const char *source, struct project_build *out);
void project_build_clear(struct project_build *build);
