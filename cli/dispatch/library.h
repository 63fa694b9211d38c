// A dispatching library, as `tune build` plans it: variants of one kernel, and the shapes and
// processors that each of them serves.
#pragma once

#include "cli/answers/lookup_request.h"
#include "cli/dispatch/interface.h"
#include "cli/dispatch/processor.h"

struct handover;

// A run of a variant's constructors, which only a processor that has its features may call.
struct constructors {
    char *symbol;
    size_t count;
};

// One configuration, compiled for one kind of processor.
struct variant {
    size_t processor;
    bool is_fallback;        // It is the spec's default, not a winner.
    struct problem *problem; // On the first shape that it was chosen for.
    uint32_t *config;
    size_t *shapes; // Those of the library's that it serves. With none, it is left out.
    size_t shape_count;
    struct strings unaudited;   // Those of its shapes on which the store has no audit of it.
    struct strings assumptions; // What its audits found.
    double loss;                // The most by which it trails a shape's own winner, as a fraction.
    char *guard; // In C, the untuned shapes that it serves too. Null if there are none.

    // Set by compiling it.
    char *suffix; // Ends each of its global names.
    const char *result_type;
    struct strings objects;
    struct constructors *constructors;
    size_t constructor_count;
};

struct library {
    const struct kernel_operand *kernel;
    const struct spec *spec;
    const char *abi; // The triplet that it is built for.
    struct interface interface;
    const struct spec_shape *shapes;
    size_t shape_count;
    struct processors processors;
    struct variant *variants;
    size_t variant_count;
    struct strings assumptions;          // Of any variant, and of the spec.
    struct strings caveats;              // About variants that this machine could not audit.
    struct strings target_flags;         // For all that is compiled.
    const char *const *visibility_flags; // For the kernel, ending in null. Null keeps it hidden.
    char *folder;                        // Temporary, and absolute.
    int folder_lock;
};

struct library_wishes {
    const char *abi;
    const struct strings *devices; // Parts of kinds' names. Empty for all that fit `abi`.
    double tolerance;              // A fraction.
    bool strict;                   // A shape without a winner is an error.
};

// Chooses the variants among what the hand-over has not rejected. Borrows its lookup, opens the
// store, and adds the store's other shapes unless --shape was given. Clear `out` whatever the
// result.
bool library_plan(struct library *out, struct handover *handover,
                  const struct library_wishes *wishes, struct error *err);
void library_clear(struct library *library);

// Gives it a folder to be built in, which library_clear() removes.
bool library_make_folder(struct library *library, struct error *err);

// Equal for plans that lead to the same file.
struct digest_hex library_fingerprint(const struct library *library, const char *compiler,
                                      const char *file_name);

// Whether the spec lets a fallback, or a winner, serve untuned shapes once it passes its audit.
bool library_may_serve_untuned(const struct library *library, bool is_fallback);

// Appends what the kernel needs of the link that takes it in.
void library_link_flags(const struct library *library, struct strings *out);

// Adds a variant that serves no shape yet. `config` is JSON, and valid on that shape.
struct variant *variant_add(struct library *library, size_t processor, size_t shape,
                            const char *config, struct error *err);

// Equal for a configuration on shapes that give it the same code.
NEVER_NULL char *variant_identity(const struct library *library, size_t shape, const char *config);

// Appends the spec's flags for its configuration, not yet fitted to a processor.
void variant_flags(const struct variant *variant, struct strings *out);

// "VEC=8 UNROLL=2", as a shell would take it.
NEVER_NULL char *variant_words(const struct variant *variant);

// "VEC=8 UNROLL=2 for KIND".
NEVER_NULL char *variant_title(const struct library *library, const struct variant *variant);
