// How a back end builds its candidates. A new one is a file, and a row in toolchain.c.
#pragma once

#include "toolchain/attempt.h"
#include "toolchain/build_cache.h"

// What stays the same for all of a builder's candidates. Its members outlive the toolchain's state.
struct build_task {
    const struct problem *problem;
    const struct device *device;
    const char *folder; // Absolute. For files that outlast an attempt.
    const struct strings *launcher;
    const uint32_t *default_config;
    struct build_cache
        *cache; // Null unless the toolchain shares builds, and has other shapes to share with.
    const char *compiler; // As in builder_options.
    bool is_check;        // The problem's entry is a kernel's check: see cpu/check.h.
};

// Names a build for the cache. `what` tells apart those of one configuration, which may be null if
// neither its flags nor its macros matter.
struct digest build_recipe(const struct build_task *task, const uint32_t *config, const char *what);

struct toolchain_ops {
    bool shares_builds; // A shape reaches an artifact only by flags, macros and generated source.

    // As compiler_identify().
    char *(*identify)(const struct spec *spec, const struct device *device, struct error *err);

    // True if what `identify` reads has surely not changed since `create`, which found it as the
    // task names it. Spares a call of `identify` after each build. May be null.
    bool (*is_untouched)(const void *state);

    // Prepares what candidates share. Returns null, with the attempt failed, if it cannot.
    void *(*create)(const struct build_task *task, struct attempt *attempt);
    void (*destroy)(void *state);

    // What `create` left undone, since candidates can be built meanwhile. May be null.
    bool (*finish)(void *state, struct attempt *attempt);

    // Each of these fills the attempt's artifact, or fails the attempt. Many threads build at once.
    // `generated` is the generator's output, or null.
    bool (*build)(void *state, struct attempt *attempt, const uint32_t *config,
                  const char *generated);

    // A set-up or a reference, which runs on the worker's processor whatever the back end.
    bool (*build_helper)(void *state, struct attempt *attempt, const char *source,
                         const char *entry);

    // The kernel that checks buffers on the device. Null if the back end needs none.
    bool (*build_screen)(void *state, struct attempt *attempt);

    // What the worker needs for every candidate, in place of a set-up. May be null.
    bool (*build_shared)(void *state, struct attempt *attempt);
};

extern const struct toolchain_ops cpu_toolchain;
extern const struct toolchain_ops opencl_toolchain;
extern const struct toolchain_ops cuda_toolchain;
extern const struct toolchain_ops command_toolchain;

const struct toolchain_ops *toolchain_find(const struct spec *spec, struct error *err);

// Fails the attempt as BUILD_OUTDATED unless the compiler is still the task's.
bool toolchain_confirm(const struct build_task *task, struct attempt *attempt);
