// What the parts of the processor's toolchain share.
#pragma once

#include "toolchain/command/build_step.h"
#include "toolchain/cpu/check.h"
#include "toolchain/cpu/entry_signature.h"
#include "toolchain/cpu/shims.h"
#include "toolchain/cpu/unit.h"

struct cpu_state {
    struct host host;
    struct precompiled precompiled;
    struct unit *units;
    size_t unit_count;
    char *symbol;                     // The entry's, as far as the sources tell.
    atomic_bool has_generated_fit;    // A generated source has had the right signature.
    atomic_bool keeps_unused;         // Something needs a function that would else be dropped.
    struct signature_query signature; // The entry's.
    char *compiler_stamp;             // Null unless its file vouches for its version.
    struct shims shims;
    struct build_folders folders;
    struct check_task check_task;
    struct cpu_state *check; // Null if the spec has none.
};

// Appends the objects of the spec's check. `check` may be null.
bool cpu_add_check(struct cpu_state *check, struct attempt *attempt, const uint32_t *config,
                   struct strings *objects);

// As in `struct toolchain_ops`.
bool cpu_build(void *opaque, struct attempt *attempt, const uint32_t *config,
               const char *generated);
bool cpu_build_helper(void *opaque, struct attempt *attempt, const char *source, const char *entry);
