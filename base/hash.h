// SHA-256, which names versions, files and artifacts, and a quick hash for tables.
#pragma once

#include <stdint.h>

#include "base/error.h"

// All zeros stands for "none".
struct digest {
    unsigned char bytes[32];
};

struct digest_hex {
    char text[65];
};

struct hasher;

struct hasher *hasher_new(void);
void hasher_add(struct hasher *hasher, const void *bytes, size_t size);

// Adds the NUL too, so that neighbouring strings cannot run together. Null counts as empty.
void hasher_add_text(struct hasher *hasher, const char *text);

// Frees the hasher.
struct digest hasher_finish(struct hasher *hasher);

struct digest digest_of(const void *bytes, size_t size);
bool digest_of_file(const char *path, struct digest *out, struct error *err);
bool digest_equal(const struct digest *a, const struct digest *b);
bool digest_is_set(const struct digest *digest);
struct digest_hex digest_hex(const struct digest *digest);
bool digest_parse(const char *hex, struct digest *out);

// Not cryptographic, and not to be stored.
uint64_t hash_quick(const void *bytes, size_t size);
