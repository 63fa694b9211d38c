// A spec's "setup": a source that defines setup(), or calls of the kernel's own functions.
#pragma once

#include "space/spec/spec.h"

// Follows the reading of the sources.
bool setup_read(struct spec *spec, const struct json *root, struct error *err);
