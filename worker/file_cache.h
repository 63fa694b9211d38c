// Files by digest, in sealed anonymous memory: nothing can alter them, and none outlives us.
#pragma once

#include "base/hash.h"

// Starts with its limits set and the rest zero. The least recently used files go first, and the
// newest stays whatever its size.
struct file_cache {
    size_t max_files;
    uint64_t max_bytes;
    struct cached_file *files;
    size_t count;
    uint64_t bytes;
};

// An empty file to fill and hand to file_cache_add(), or -1.
int file_cache_draft(struct error *err);

// Takes over `fd`.
void file_cache_add(struct file_cache *cache, const struct digest *digest, int fd);

// A descriptor at the start of the file, which the cache keeps and may close at the next add, or
// -1.
int file_cache_find(struct file_cache *cache, const struct digest *digest);
void file_cache_clear(struct file_cache *cache);
