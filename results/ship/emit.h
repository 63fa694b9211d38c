// Hands one configuration over as a header of macros, files of flags or an object.
#pragma once

#include "results/ship/generated.h"
#include "results/ship/handover.h"

// All but the header and its depfile need the query to have a spec.
struct emit_options {
    struct outputs outputs; // The depfile is for the object, or else for the header.
    const char *sysroot;    // May be null.
    bool or_default;        // With no result, the spec's default is used.
};

// Appends the header to `header` too. Checks every output before it writes any.
bool emit_files(struct handover *handover, const struct emit_options *options, struct text *header,
                struct error *err);
