// Finds the shape variables that a kernel takes at run time, so that one build serves other values.
#pragma once

#include "space/spec/spec.h"

// Lists them in `out`. `code` holds the text of all sources and headers, in parts that may be null.
void runtime_sizes_find(const struct spec *spec, const char *const *code, size_t code_count,
                        struct spec_manifest *out);
