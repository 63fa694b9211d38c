// Precompiles the heavy standard headers that a kernel includes: intrinsics and C++'s library.
#pragma once

#include "toolchain/cpu/host.h"

// Starts as {0}. Any number of threads may use it.
struct precompiled {
    atomic_uint requests;
    atomic_bool ready; // The rest is set, and no longer changes.
    char *header;
    char *contents;
};

// The header to -include when compiling `source`, whose text is `text`, or null. The first few
// callers get null at once, the next one makes it, and others do not wait for that.
const char *precompiled_header(struct precompiled *precompiled, const struct host *host,
                               struct attempt *attempt, const char *source, const char *text);
void precompiled_clear(struct precompiled *precompiled);
