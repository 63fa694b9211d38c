#include "space/expr/arena.h"

#include <stdint.h>

enum {
    SMALLEST_BLOCK = 960
};

struct arena_block {
    struct arena_block *next;
    size_t room;
    uint64_t words[];
};

void *arena_take(struct arena *arena, size_t size)
{
    size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!arena->blocks || arena->blocks->room < words) {
        size_t room = words + (SMALLEST_BLOCK + arena->total / 4) / sizeof(uint64_t);
        struct arena_block *block = xrealloc(NULL, 1, sizeof *block + room * sizeof(uint64_t));
        *block = (struct arena_block){.next = arena->blocks, .room = room};
        arena->blocks = block;
    }
    arena->total += size;
    arena->blocks->room -= words;
    return &arena->blocks->words[arena->blocks->room];
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_take(arena, length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

void arena_clear(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->total = 0;
}
