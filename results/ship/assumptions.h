// What a tuned kernel assumes of its callers, as sentences.
#pragma once

#include "results/ship/query.h"

// Each appends those that `out` lacks. `lines`, which may be null, are an audit's findings.
void assumptions_of_audit(const char *lines, struct strings *out);

// What the spec lets any configuration assume: alignment, filled scratch, one caller at a time.
// If the kernel `is_wrapped` in a function of ours, that provides the args that knobs decide.
void assumptions_of_spec(const struct spec *spec, bool is_wrapped, struct strings *out);

// Both of those, and the sizes that the pick suits. Unless it is wrapped, also its threads and the
// args that knobs and literals decide.
void assumptions_of_answer(const struct answer *answer, const struct pick *pick, bool is_wrapped,
                           struct strings *out);

void assumptions_note(struct query *query, const struct strings *assumptions);
