// Memory that is handed out in pieces and freed all at once.
#pragma once

#include "base/alloc.h"

// Starts as {0}.
struct arena {
    struct arena_block *blocks;
    size_t total; // Bytes handed out.
};

// Not zeroed.
NEVER_NULL void *arena_take(struct arena *arena, size_t size);
NEVER_NULL void *arena_copy(struct arena *arena, const void *bytes, size_t size);
NEVER_NULL char *arena_text(struct arena *arena, const char *text, size_t length);
void arena_clear(struct arena *arena);
