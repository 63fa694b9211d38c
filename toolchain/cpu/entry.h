// Gives any function a global symbol: one that is static or inline, or C++'s, or in a program.
// The shim that calls it is compiled apart, so the compiler never sees the arguments.
#pragma once

#include "toolchain/cpu/definition.h"
#include "toolchain/cpu/host.h"

#define ENTRY_EXPORT_PREFIX "tune_entry_"

// How one source is compiled. {0} compiles it as it stands.
struct entry_plan {
    bool drops_main;     // With it go the static functions that nothing else calls.
    bool is_alone;       // No other source needs its globals, so those that are unused go too.
    struct strings kept; // Apart from these, which the spec's check calls.
    const char *name;    // Unless null, the function that it exports. Borrowed.
    const char *result;  // What a C++ function's export returns, if no arg says. May be null.
    struct strings parameters; // Macros in `callee` that the source has as templates' parameters.
    char *callee;              // That function, as the source's language names it.
};

// Prefers a source that exports it, since others may have static functions of the same name. Leaves
// `definer` alone if there is none.
enum definition entry_find_definer(const struct host *host, const char *name,
                                   const struct strings *sources, const struct strings *texts,
                                   size_t *definer);

// Plans the sources among which the function `name` is to be called. `texts` are theirs. Unless
// they are `complete`, others will be linked with them.
void entry_plan_sources(const struct host *host, const char *name, const struct strings *sources,
                        const struct strings *texts, bool complete, struct entry_plan *plans);

// The same for one source.
struct entry_plan entry_plan_source(const struct host *host, const char *name, const char *source,
                                    const char *text, bool complete);
void entry_plan_clear(struct entry_plan *plan);

// The global symbol that the function gets from those plans, to be freed.
NEVER_NULL char *entry_symbol(const char *name, const struct entry_plan *plans, size_t count);

// As host_compile().
bool entry_compile(const struct host *host, struct attempt *attempt,
                   const struct settings *settings, const struct entry_plan *plan,
                   const char *source, const char *object, const char *const *extra);
