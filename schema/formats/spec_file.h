// Reads a spec from a file in our format, T1 or MXNet's.
#pragma once

#include "space/spec/spec.h"

// Errors start with the file's name.
struct spec *spec_load(const char *path, struct error *err);
