// An arg's elements in a file: raw, or in numpy's .npy format.
#pragma once

#include "space/spec/spec.h"

// Checks that the file holds just `count` little-endian elements of `type`, in C order, and finds
// where they start.
bool data_file_check(const char *path, enum element_type type, uint64_t count, uint64_t *offset,
                     struct error *err);

// True for a sample that a process of this machine holds open, named as /proc/PID/fd/N. It is
// neither hashed nor sent: the worker reads it there. Sets `process` and `descriptor`.
bool data_file_is_held(const struct spec *spec, const char *path, struct arg_data *out);
