// Reads a Makefile's variables as GNU make would, running nothing and ignoring the environment.
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/text.h"

// Starts as {0}.
struct makefile {
    struct map variables;
    struct strings
        files; // Those that were read, relative to the folder. The first is the main one.
    struct strings prerequisites; // The words after its rules' colons and in their recipes.
    struct strings targets;
};

// Reads what `argv`, if it runs make in `folder`, would read; otherwise that folder's Makefile.
// Having none is no error. Clear `out` either way.
bool makefile_read(struct makefile *out, const char *folder, const struct strings *argv,
                   struct error *err);
void makefile_clear(struct makefile *makefile);

bool makefile_is_run_by(const struct strings *argv);

// The expanded value, to be freed, or null if it is never assigned. It is empty if only make could
// tell, as when it comes from $(shell).
char *makefile_value(const struct makefile *makefile, const char *name);
