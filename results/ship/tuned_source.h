// A configuration as one source file, to be compiled in the place of the user's.
#pragma once

#include "results/ship/query.h"

// An input error unless one file of C or C++ can hold the kernel's entry.
bool tuned_source_check(const struct spec *spec, struct error *err);

// The source that it replaces, or null if a generator writes all of it.
const char *tuned_source_original(const struct spec *spec);

// Appends the code of the answer's first pick, without its macros. The query has a spec.
bool tuned_source_write(struct query *query, const struct answer *answer, struct text *out,
                        struct error *err);

// An input error, with the command that works, if the winner is code that macros cannot hold.
bool tuned_source_refuse_macros(const struct query *query, const struct spec *spec,
                                struct error *err);
