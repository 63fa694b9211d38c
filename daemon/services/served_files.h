// The files that peers may fetch, by digest: artifacts, inputs and extracts. Each counts its
// holders.
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

// Starts as {0}.
struct served_files {
    struct map items;
};

// Takes over `bytes`.
void served_files_add_bytes(struct served_files *served_files, const struct digest *digest,
                            struct text *bytes);

// Opens the file, which may be removed afterwards.
bool served_files_add_file(struct served_files *served_files, const struct digest *digest,
                           const char *path, struct error *err);

// Undoes one put.
void served_files_release(struct served_files *served_files, const struct digest *digest);
void served_files_clear(struct served_files *served_files);

// Null unless it was put as bytes.
const struct text *served_files_bytes(const struct served_files *served_files,
                                      const struct digest *digest);

// Appends up to `limit` bytes from `offset`.
bool served_files_read(const struct served_files *served_files, const struct digest *digest,
                       uint64_t offset, size_t limit, struct text *out, uint64_t *size,
                       struct error *err);
