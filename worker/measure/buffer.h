// Memory between guard pages, shared with forked children, with a canary in the slack beside it.
#pragma once

#include <stdint.h>

#include "base/error.h"

// Every function accepts a zeroed buffer, which stands for none.
struct buffer {
    unsigned char *data; // 64-byte aligned.
    size_t size;
    unsigned char *pages; // The data and the slack on both sides.
    size_t pages_size;
    unsigned char canary;
};

// Different positions get different page offsets and canaries, so that buffers do not contend for
// the same cache sets, and copying from beyond one to beyond another is noticed.
bool buffer_map(struct buffer *buffer, size_t size, size_t position, struct error *err);
void buffer_unmap(struct buffer *buffer);

// Makes it read-only, for us and for later children.
void buffer_seal(const struct buffer *buffer);

// Whether later children get it. Each mapping makes a fork dearer.
void buffer_bequeath(const struct buffer *buffer, bool inherited);

// Takes this process's page faults now, which a child has to do anew.
void buffer_touch(const struct buffer *buffer);

void buffer_set_canary(const struct buffer *buffer);

// The damaged byte of the slack that is nearest to the data, or null.
const unsigned char *buffer_damage(const struct buffer *buffer);

// True if `address` is in the data, the slack or the guard pages.
bool buffer_covers(const struct buffer *buffer, uintptr_t address);
