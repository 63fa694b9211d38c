// The files that peers may fetch, by digest: artifacts, inputs and extracts. Each counts its
// holders.
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"

// Starts as {0}.
struct shelf {
    struct map items;
};

// Takes over `bytes`.
void shelf_put_bytes(struct shelf *shelf, const struct digest *digest, struct text *bytes);

// Opens the file, which may be removed afterwards.
bool shelf_put_file(struct shelf *shelf, const struct digest *digest, const char *path,
                    struct error *err);

// Undoes one put.
void shelf_release(struct shelf *shelf, const struct digest *digest);
void shelf_clear(struct shelf *shelf);

// Null unless it was put as bytes.
const struct text *shelf_bytes(const struct shelf *shelf, const struct digest *digest);

// Appends up to `limit` bytes from `offset`.
bool shelf_read(const struct shelf *shelf, const struct digest *digest, uint64_t offset,
                size_t limit, struct text *out, uint64_t *size, struct error *err);
