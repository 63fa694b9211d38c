// One source of a kernel, and the shortcuts that spare work when it is compiled again and again.
#pragma once

#include "toolchain/cpu/entry.h"
#include "toolchain/cpu/precompiled.h"

// Any number of threads may compile it.
struct unit {
    const char *source;
    char *text;
    struct entry_plan plan;
    struct precompiled *precompiled; // Null for all but the kernel's main source.
    atomic_bool may_share;           // It may use no knob, and nobody has set out to see.
    atomic_bool is_shared;           // The rest is set, and serves all candidates.
    char *shared_object;
    char *shared_command;
};

// Borrows `source`, and `precompiled`, which may be null.
void unit_init(struct unit *unit, const struct host *host, const char *source,
               struct precompiled *precompiled);
void unit_clear(struct unit *unit);

// Appends its object to `objects`.
bool unit_compile(struct unit *unit, const struct host *host, struct attempt *attempt,
                  const struct settings *settings, struct strings *objects);

// The same for a generator's output, which it writes into the attempt's folder.
bool unit_compile_generated(const char *text, const struct entry_plan *plan,
                            struct precompiled *precompiled, const struct host *host,
                            struct attempt *attempt, const struct settings *settings,
                            struct strings *objects);
