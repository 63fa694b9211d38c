// Memory between guard pages, shared with forked children, with a canary in the slack beside it.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum placement_kind {
    PLACE_USUAL,      // Aligned to 64 bytes at least.
    PLACE_MISALIGNED, // At an odd multiple of the alignment.
    PLACE_AT_START,   // Right after a guard page.
    PLACE_AT_END,     // As close before one as the alignment allows.
};

// Different positions get different page offsets and canaries, so that buffers do not contend for
// the same cache sets, and copying from beyond one to beyond another is noticed.
struct placement {
    size_t position;
    size_t alignment; // A power of two, at most 4096. May be 0 for the usual place.
    enum placement_kind kind;
};

// Every function accepts a zeroed buffer, which stands for none.
struct buffer {
    unsigned char *data;
    size_t size;
    unsigned char *pages; // The data and the slack on both sides.
    size_t pages_size;
    unsigned char canary;
};

// Memory for buffers that a process which is not forked later can map too, by making the same calls
// in the same order.
struct buffer_file {
    int fd;
    uint64_t used;
};

// `file` may be null.
bool buffer_map_in(struct buffer_file *file, struct buffer *buffer, size_t size,
                   struct placement placement, struct error *err);
bool buffer_map(struct buffer *buffer, size_t size, struct placement placement, struct error *err);
void buffer_unmap(struct buffer *buffer);

// Keeps its contents.
bool buffer_move(struct buffer *buffer, struct placement placement, struct error *err);

// Makes it read-only in this process.
void buffer_seal(const struct buffer *buffer);
void buffer_unseal(const struct buffer *buffer);

// Gives this process writable pages of its own at the same address. The contents are lost.
bool buffer_unshare(const struct buffer *buffer, struct error *err);

// Whether later children get it. Each mapping makes a fork dearer.
void buffer_set_inherited(const struct buffer *buffer, bool inherited);

// Takes this process's page faults now, which a child has to do anew.
void buffer_touch(const struct buffer *buffer);

void buffer_set_canary(const struct buffer *buffer);

// The damaged byte of the slack that is nearest to the data, or null.
const unsigned char *buffer_damage(const struct buffer *buffer);

// True if `address` is in the data, the slack or the guard pages.
bool buffer_covers(const struct buffer *buffer, uintptr_t address);
