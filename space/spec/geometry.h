// The sizes of OpenCL or CUDA launches, on one shape.
#pragma once

#include "space/spec/spec.h"

struct geometry;

// Of the kernel's launches or the reference's, which may be none. Borrows the spec.
struct geometry *geometry_new(const struct spec *spec, const struct space *space, bool of_reference,
                              struct error *err);
void geometry_free(struct geometry *geometry);

// Replaces the launch's grids. Rounds each global size up to whole work-groups.
bool geometry_evaluate(const struct geometry *geometry, const uint32_t *config, struct launch *out,
                       struct error *err);
