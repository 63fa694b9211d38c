// What the OpenCL and CUDA toolchains share: a candidate's text, and set-ups, checks and references
// in C, which are built for the worker's processor.
#pragma once

#include "toolchain/ops.h"

// What a compiler is given.
struct gpu_source {
    struct strings entries; // One for each launch.
    struct strings flags;
    struct strings macros; // "NAME=value".
    struct text text;      // Without the macros.
};

// Where the two differ.
struct gpu_dialect {
    bool (*is_parameter)(const struct spec_arg *arg); // Null if all are.

    // Fills the attempt's artifact up to the end of its code, or fails the attempt.
    bool (*compile)(const void *compiler, const struct device *device, struct attempt *attempt,
                    const struct gpu_source *source);

    void *compiler; // May be null. Otherwise gpu_create() takes it over.
    void (*release)(void *compiler);
};

// These serve as, or in, a `struct toolchain_ops`.
void *gpu_create(const struct gpu_dialect *dialect, const struct build_task *task,
                 struct attempt *attempt);
void gpu_destroy(void *opaque);
bool gpu_build(void *opaque, struct attempt *attempt, const uint32_t *config,
               const char *generated);
bool gpu_build_helper(void *opaque, struct attempt *attempt, const char *source, const char *entry);
bool gpu_build_screen(void *state, struct attempt *attempt);

// What a configuration's compiler is given. `generated` may be null. Clear `out` either way.
bool gpu_source_make(const struct problem *problem, const uint32_t *config, const char *generated,
                     struct gpu_source *out, struct error *err);
void gpu_source_clear(struct gpu_source *source);

// Starts the attempt's artifact, for the code to follow.
void gpu_start_artifact(struct attempt *attempt, const struct strings *symbols,
                        const char *options);
