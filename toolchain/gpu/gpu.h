// What the OpenCL and CUDA toolchains share: a candidate's text, and set-ups and references, which
// are built for the worker's processor.
#pragma once

#include "toolchain/ops.h"

// What a compiler is given.
struct gpu_source {
    const char *entry;
    struct strings flags;
    struct strings macros; // "NAME=value".
    struct text text;      // Without the macros.
};

// Where the two differ.
struct gpu_dialect {
    bool (*is_parameter)(const struct spec_arg *arg);

    // Fills the job's artifact, or fails the job.
    bool (*compile)(const void *compiler, const struct device *device, struct job *job,
                    const struct gpu_source *source);

    void *compiler; // May be null. Otherwise gpu_create() takes it over.
    void (*release)(void *compiler);
};

// These serve as, or in, a `struct toolchain_ops`.
void *gpu_create(const struct gpu_dialect *dialect, const struct build_task *task, struct job *job);
void gpu_destroy(void *opaque);
bool gpu_build(void *opaque, struct job *job, const uint32_t *config, const char *generated);
bool gpu_build_helper(void *opaque, struct job *job, const char *source, const char *entry);
bool gpu_build_screen(void *state, struct job *job);

// Appends "#define NAME value", from "NAME=value".
void gpu_add_define(const char *macro, struct text *out);

// Starts the job's artifact, for the code to follow.
void gpu_start_artifact(struct job *job, const char *entry, const char *options);
