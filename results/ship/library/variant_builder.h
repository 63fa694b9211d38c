// The toolchain that tuning used, set up to build one variant in a folder of its own.
#pragma once

#include "results/ship/library/steps.h"
#include "toolchain/cpu/host.h"
#include "toolchain/fixed_task.h"

// Must not move once open.
struct variant_builder {
    const struct library *library;
    struct variant *variant;
    struct strings launcher;
    struct build_place place;
    struct fixed_task fixed;
    struct build build;
    struct attempt attempt;
    struct host host; // Its default settings are the variant's.
    char *symbol;     // The entry's, once the kernel is compiled.
};

// Close it whatever the result.
bool variant_builder_open(struct variant_builder *builder, const struct library *library,
                          struct variant *variant);

// False if a step has failed, with what the tools said.
bool variant_builder_close(struct variant_builder *builder, struct error *err);

enum kernel_use {
    KERNEL_IN_LIBRARY,
    KERNEL_AS_OBJECT,
    KERNEL_AS_WRAPPED_OBJECT, // Behind a function of ours.
};

// Appends the kernel's objects, which are in the builder's folder. If a function of ours is to call
// it, this also finds the variant's result type.
bool variant_builder_compile_kernel(struct variant_builder *builder, enum kernel_use use,
                                    struct strings *objects);

// Copies `objects` into the library's folder, as the variant's. Each global name that they define
// gains its suffix, C++'s inline functions included, and their constructors no longer run unasked.
bool variant_builder_isolate(struct variant_builder *builder, const struct strings *objects);

// Has the compiler link `made`. `words` are the options and objects, to which it adds.
bool variant_builder_link(struct variant_builder *builder, struct strings *words, const char *made);

// Compiles our own C, as a file of this name, for any of the target's processors.
bool variant_builder_compile(struct variant_builder *builder, const char *name, const char *text,
                             const char *object);

// Runs one of the target's binutils. `words` ends in null. Unless it is null, `output` is set to
// what the tool printed, to be freed, even if it fails.
bool variant_builder_run(struct variant_builder *builder, const char *tool,
                         const char *const *words, char **output);
