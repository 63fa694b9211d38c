// Asks GNU make what a Makefile says. It builds nothing, and sees none of our environment but PATH.
#pragma once

#include "base/error.h"
#include "base/text.h"

// Starts as {0}. Paths are relative to the spec's folder.
struct makefile {
    struct strings files;         // Those that were read. The first is the main one.
    char *value;                  // Of the variable asked for, or null if it is never assigned.
    struct strings prerequisites; // The words after its rules' colons and in their recipes.
    struct strings targets;
};

// Reads what `argv`, if it runs make in `folder`, would read; otherwise that folder's Makefile.
// Having none is no error. Clear `out` either way.
//
// With a `variable`, finds its value, for which make calls the Makefile's functions, $(shell) among
// them. With null, finds the rules. That calls none, so the answer is the same on any machine.
bool makefile_read(struct makefile *out, const char *folder, const struct strings *argv,
                   const char *variable, struct error *err);
void makefile_clear(struct makefile *makefile);

bool makefile_is_run_by(const struct strings *argv);
