// The size of an OpenCL or CUDA launch.
#pragma once

#include "space/spec/spec.h"

// Checks "global" and "local", and that a spec has only the keys that suit its back end. Call it
// once the args are read.
bool geometry_read(struct spec *spec, const struct json *root, struct error *err);

// Fails if the spec is for a GPU and does not say how to launch it.
bool geometry_require(const struct spec *spec, struct error *err);

// "global" and "local" on one shape.
struct geometry;

struct geometry *geometry_new(const struct space *space, const struct json *root,
                              struct error *err);
void geometry_free(struct geometry *geometry);

// Rounds the global size up to whole work-groups.
bool geometry_evaluate(const struct geometry *geometry, const uint32_t *config, struct launch *out,
                       struct error *err);
