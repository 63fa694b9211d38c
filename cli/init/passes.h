// Runs the compiler over a kernel whose open macros have no values yet.
#pragma once

#include "base/process.h"
#include "cli/init/macros.h"

enum {
    LARGEST_SOURCE = 64 << 20
};

enum pass {
    PASS_CHECK,      // Compiles.
    PASS_NAMES,      // Preprocesses, with each open macro left as a name, which an #if takes for 0.
    PASS_BY_DEFAULT, // The same, but an #if sees their defaults.
};

// `command` is the compiler, its flags and the source. Clear `result` whatever happens.
bool pass_run(const struct macro_survey *survey, const struct strings *command, enum pass pass,
              struct process_result *result, struct error *err);

// Sets the survey's `by_default`, if an #if reads a macro whose default is not 0.
bool pass_run_by_default(struct macro_survey *survey, const struct strings *command,
                         struct error *err);
