// Files that a build reads, and the depfile that tells it when to make them again.
#pragma once

#include <sys/types.h>

#include "results/ship/query.h"

// A source has this in a comment on its first line, and an object as a string.
#define GENERATED_MARK "Written by tune. Do not edit."

// A response file has no comments, and starts with this flag, which changes nothing.
#define GENERATED_FLAGS_MARK "-pipe\n"

// Nor has a depfile, for Ninja. This ends its first line, which names the target.
#define GENERATED_TARGET_MARK ": \\\n"

// Each appends a line of a C comment for a fact, whatever is in it. A null or empty one adds none.
void generated_add_fact(struct text *out, const char *label, const char *fact);
void generated_add_facts(struct text *out, const char *label, const struct strings *facts);

// The paths that a hand-over writes, apart from a library's. Any may be null.
struct outputs {
    const char *source;
    const char *object;
    const char *flags;
    const char *link_flags;
    const char *depfile;
};

// An input error unless each is vacant, or a file of its kind that tune wrote, so that a slip
// destroys no source or store.
bool outputs_check(const struct outputs *outputs, struct error *err);

// The same for a library, and a DLL's import library, which must export ENTRY_variant.
bool outputs_check_library(const char *path, const char *entry, const char *abi, struct error *err);

// These replace any file, so check first.
bool generated_copy(const char *from, const char *path, mode_t mode, struct error *err);

// Leaves the file alone, its date included, if it already holds `contents`. This and the next
// two do nothing if `path` is null.
bool generated_write(const char *path, const char *contents, struct error *err);

// The same for a response file, which gcc and clang read when given "@FILE".
bool generated_write_flags(const char *path, const struct strings *flags, struct error *err);

// Writes a Makefile rule by which `target` depends on the spec, its files and the store.
bool generated_write_depfile(const char *path, const char *target, const struct query *query,
                             struct error *err);
