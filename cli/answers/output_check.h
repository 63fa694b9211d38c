// Tells the files that tune wrote from a user's, so that a slip destroys no source or store.
#pragma once

#include "base/error.h"

enum output_kind {
    OUTPUT_SOURCE,
    OUTPUT_FLAGS,
    OUTPUT_DEPFILE,
    OUTPUT_OBJECT,
};

// An input error unless `path` is null, vacant, or a file of this kind that tune wrote.
bool output_check(const char *path, enum output_kind kind, struct error *err);

// True if there is nothing at `path`, or an empty file.
bool output_is_vacant(const char *path);

// Sets that error. False.
bool output_refuse(const char *path, struct error *err);
