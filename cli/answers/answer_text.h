// An answer, for people and as JSON.
#pragma once

#include "cli/answers/lookup_request.h"

// Appends a sentence for each reason to trust the answer less: borrowed, imported, old compiler,
// not audited.
void answer_caveats(const struct answer *answer, struct strings *out);

// The one for an answer that has a new compiler.
NEVER_NULL char *answer_compiler_caveat(const struct answer *answer);

// Prints the caveats on stderr.
void answer_warn(struct lookup_request *lookup_request, const struct answer *answer);

// Both print on stdout; the JSON is a line a pick.
void answer_print(const struct answer *answer);
void answer_print_json(const struct answer *answer);
