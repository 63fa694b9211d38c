// A configuration as macros. Names and values come from a store, so they are checked to stay text.
#pragma once

#include "results/lookup/lookup.h"

// Appends "NAME=value" for each macro of the pick, then "TUNE_NAME=value" for each knob that is
// passed at run time, and TUNE_NUM_THREADS. Where the spec is not known, a value that is no plain
// word becomes a string literal. Fails on one that could end its line or start a comment.
bool answer_macros(const struct answer *answer, const struct pick *pick, struct strings *out,
                   struct error *err);

// As space_config_line(), also where the spec is not known.
NEVER_NULL char *answer_line(const struct answer *answer, const struct pick *pick);
