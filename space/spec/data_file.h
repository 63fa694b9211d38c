// An arg's elements in a file: raw, or in numpy's .npy format.
#pragma once

#include "schema/records/workload.h"

// Checks that the file holds just `count` little-endian elements of `type`, in C order, and finds
// where they start.
bool data_file_check(const char *path, enum element_type type, uint64_t count, uint64_t *offset,
                     struct error *err);
