// A dispatching library, as `tune build` plans it: variants of one kernel, and the shapes and
// processors that each of them serves.
#pragma once

#include "results/ship/generated.h"
#include "results/ship/handover.h"
#include "results/ship/library/interface.h"
#include "results/ship/library/processor.h"
#include "space/translate.h"

// One configuration, compiled for one kind of processor.
struct variant {
    size_t processor;
    bool is_fallback;        // It is the spec's default, not a winner.
    struct problem *problem; // On the first shape that it was chosen for.
    uint32_t *config;
    char *words;          // "VEC=8 UNROLL=2", as a shell would take it.
    char *title;          // "VEC=8 UNROLL=2 for KIND".
    struct strings flags; // The spec's for its configuration, not yet fitted to a processor.
    struct translation
        translation; // Into the dispatcher's C, where `shape` has the open variables.
    size_t *shapes;  // Those of the library's that it serves. With none, it is left out.
    size_t shape_count;
    struct strings unaudited;   // Those of its shapes on which the store has no audit of it.
    struct strings assumptions; // What its audits found.
    double loss;                // The most by which it trails a shape's own winner, as a fraction.
    char *guard; // In C, the untuned shapes that it serves too. Null if there are none.

    // Set by compiling it.
    char *suffix; // Ends each of its global names.
    const char *result_type;
    struct strings objects;
    struct strings constructors; // A TUNE_CONSTRUCTORS line for each table of them.
};

struct library {
    struct handover *handover;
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
    struct strings link_flags;           // What the kernel needs of the link that takes it in.
    struct strings target_flags;         // For all that is compiled.
    const char *const *visibility_flags; // For the kernel, ending in null. Null keeps it hidden.
    struct digest_hex fingerprint;       // Equal for plans that lead to the same file.
    bool is_up_to_date;                  // Its file has that fingerprint, so it was only planned.
    char *folder;                        // Temporary, and absolute.
    int folder_lock;
};

struct library_options {
    const char *path;              // An archive, a shared library or a DLL, by its extension.
    struct outputs outputs;        // Its header, link flags and depfile.
    const struct strings *devices; // Parts of kinds' names. Empty for all that fit the target.
    double tolerance;              // A fraction.
};

// Plans, audits and writes it. It serves the query's shapes and, unless those were chosen, the
// store's others. For a strict hand-over, a shape without a winner is an error. `out` starts as
// {0}, and is to be cleared whatever the result.
bool library_build(struct library *out, struct handover *handover,
                   const struct library_options *options, struct error *err);
void library_clear(struct library *library);

// The variant's shape of that index, as shape_text() gives it.
NEVER_NULL char *variant_shape_text(const struct library *library, const struct variant *variant,
                                    size_t index);
