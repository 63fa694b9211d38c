// An answer, for people and as JSON.
#pragma once

#include "schema/lookup/lookup.h"

// Appends a sentence for each reason to trust the answer less: borrowed, imported, old compiler.
void answer_caveats(const struct answer *answer, struct strings *out);

// Prints the caveats on stderr.
void answer_warn(const struct answer *answer);

// Both print on stdout; the JSON is a line a pick.
void answer_print(const struct answer *answer);
void answer_print_json(const struct answer *answer);
