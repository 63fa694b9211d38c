// Files that a build reads, and the depfile that tells it when to make them again.
#pragma once

#include "cli/answers/inquiry.h"

// The first line of each such file holds this, in a comment.
#define GENERATED_MARK "Written by tune. Do not edit."

// Leaves the file alone, its date included, if it already holds `contents`. Refuses to replace one
// that lacks the mark, so that a slip destroys no source or store.
bool generated_write(const char *path, const struct text *contents, struct error *err);

// The same for a response file, which gcc and clang read when given "@FILE".
bool generated_write_flags(const char *path, const struct strings *flags, struct error *err);

// Writes a Makefile rule by which `target` depends on the spec, its files and the store.
bool generated_write_depfile(const char *path, const char *target, const struct inquiry *inquiry,
                             struct error *err);
