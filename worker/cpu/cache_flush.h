// Drops memory from every level of the processor's caches.
#pragma once

#include <stddef.h>

// `memory` is 64-byte aligned. Returns once it is done.
typedef void cache_flusher(const void *memory, size_t size);

// The quickest that this processor has. Null except on x86-64 and aarch64.
cache_flusher *cache_flusher_find(void);
