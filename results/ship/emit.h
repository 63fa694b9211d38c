// Hands one configuration over as a header of macros, a source, files of flags or an object.
#pragma once

#include "results/ship/generated.h"
#include "results/ship/handover.h"

// All but the header and its depfile need the query to have a spec.
struct emit_options {
    struct outputs outputs;  // The depfile is for the object, or else for the header.
    const char *sysroot;     // May be null.
    bool or_default;         // With no result, the spec's default is used.
    bool as_source;          // The header goes on with the kernel's code.
    struct strings *command; // Unless it is null, it gets the words that compile such a source.
};

// Appends the header to `header` too. Checks every output before it writes any.
bool emit_files(struct handover *handover, const struct emit_options *options, struct text *header,
                struct error *err);
