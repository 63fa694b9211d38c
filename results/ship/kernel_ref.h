// A kernel as a user refers to it: by the path of its spec or its source, or by NAME.
#pragma once

#include "client/spec_reader.h"
#include "results/lookup/prune.h"

struct kernel_ref {
    const char *name;
    struct spec *spec; // Null for a NAME.
    struct spec_manifest manifest;
    struct digest_hex version;
};

// A file, or a word that can only be meant as one, is a spec. Clear `out` whatever the result.
bool kernel_ref_read(struct kernel_ref *out, const char *word, const struct spec_options *options,
                     struct error *err);

// Takes over `spec`, which is null after an error.
bool kernel_ref_of_spec(struct kernel_ref *out, struct spec *spec, struct error *err);
void kernel_ref_clear(struct kernel_ref *kernel);

// The spec of that kernel among those in the current folder, or null.
struct spec *kernel_ref_find_spec(const char *name);

// Borrows `kernel`.
struct lookup_subject kernel_ref_subject(const struct kernel_ref *kernel, const char *device);

// None stands for every kernel.
struct kernel_refs {
    struct kernel_ref *items; // A zeroed one follows the last.
    struct strings names;
};

// Clear `out` whatever the result.
bool kernel_refs_read(struct kernel_refs *out, const struct strings *words,
                      struct spec_options options, struct error *err);
void kernel_refs_clear(struct kernel_refs *kernels);

// Turns none into each of the store's kernels, by NAME.
bool kernel_refs_default_to_all(struct kernel_refs *kernels, struct store *store,
                                struct error *err);

// Null unless the kernel is among them.
const struct kernel_ref *kernel_refs_find(const struct kernel_refs *kernels, const char *name);

// As stored_tasks_each(), for each in turn.
bool kernel_refs_each_task(const struct kernel_refs *kernels, struct store *store,
                           bool (*visit)(void *context, const struct stored_task *stored,
                                         struct error *err),
                           void *context, struct error *err);

// Consults their specs, and for other kernels those in the current folder. `out` starts as {0}.
bool kernel_refs_prune_policy(const struct kernel_refs *named, struct store *store,
                              struct prune_policy *out, struct error *err);
