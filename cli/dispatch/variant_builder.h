// The toolchain that tuning used, set up to build one variant in a folder of its own.
#pragma once

#include "cli/dispatch/library.h"
#include "toolchain/cpu/host.h"

// Must not move once open.
struct variant_builder {
    const struct library *library;
    struct strings launcher;
    struct build_place place;
    struct build_task task;
    struct build build;
    struct attempt attempt;
    struct host host;
};

// Close it whatever the result.
bool variant_builder_open(struct variant_builder *shop, const struct library *library,
                          const struct variant *variant);

// False if a step has failed, with what the tools said.
bool variant_builder_close(struct variant_builder *shop, struct error *err);

// Compiles our own C, as a file of this name, for any of the target's processors.
bool variant_builder_compile(struct variant_builder *shop, const char *name, const char *text,
                             const char *object);

// Runs one of the target's binutils. `words` ends in null. Unless it is null, `output` is set to
// what the tool printed, to be freed, even if it fails.
bool variant_builder_run(struct variant_builder *shop, const char *tool, const char *const *words,
                         char **output);
