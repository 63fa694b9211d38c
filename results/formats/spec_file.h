// Reads a spec from a file in our format, T1 or MXNet's.
#pragma once

#include "space/spec/spec.h"

// "FILE#OPERATOR" picks one of an MXNet file's operators. Errors start with the file's name.
struct spec *spec_load(const char *path, struct error *err);

// Whether `path` names a file that spec_load() would read, rather than a kernel.
bool spec_file_exists(const char *path);
