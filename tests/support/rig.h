// A builder for a spec in the test's folder, and a way to run what it builds.
#pragma once

#include "tests/support/suite.h"
#include "toolchain/toolchain.h"

// Set `device` or `launcher` before rig_open(), or leave them empty.
struct build_rig {
    struct device device;
    struct strings launcher;
    struct build_place place;
    struct spec *spec;
    struct spec_manifest manifest;
    struct problem *problem;
    struct builder *builder; // Null if builder_new() failed.
    struct error err;
    struct build build; // The latest.
};

// The args of `void k(int *out)`, as members of a spec.
#define ONE_INT "'args': [{'name': 'out', 'type': 'int', 'size': 1, 'role': 'out'}]"

// `members` are the spec's, in write_json()'s form. The spec must be sound; the builder may fail.
bool rig_try_open(struct build_rig *rig, const char *members);
void rig_open(struct build_rig *rig, const char *members);
void rig_close(struct build_rig *rig);

// Builds the default configuration, changed by `knobs` ("A=1 B=2"), and expects `status`.
const struct build *rig_build(struct build_rig *rig, const char *knobs, enum build_status status);

// Loads an artifact, and calls it.
void artifact_call(const struct text *artifact, void **args);

// Builds a kernel that takes ONE_INT, and returns what it writes.
int rig_result(struct build_rig *rig, const char *knobs);

void write_script(const char *path, const char *commands);
