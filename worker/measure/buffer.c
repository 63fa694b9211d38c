#include "worker/measure/buffer.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    GUARD_SIZE = 256 << 10, // Wide enough to catch a stray row, not just a stray element.
    STAGGER = 17 * 64,
    STAGGER_PERIOD = 4096,
};

// Repeated, each is a middling real of any type: adding to it shows, and so does reading it.
static const unsigned char canaries[] = {0x40, 0xc0, 0x41, 0xc1, 0x3f, 0xbf, 0x42};

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t mapping_size(const struct buffer *buffer)
{
    return buffer->pages_size + 2 * (size_t)GUARD_SIZE;
}

bool buffer_map(struct buffer *buffer, size_t size, size_t position, struct error *err)
{
    size_t offset = position * STAGGER % STAGGER_PERIOD;
    size_t page = page_size();

    struct buffer made = {
        .size = size,
        .pages_size = (offset + (size ? size : 1) + page - 1) / page * page,
        .canary = canaries[position % COUNT_OF(canaries)],
    };
    unsigned char *mapping =
        mmap(NULL, mapping_size(&made), PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return error_errno(err, "allocate a buffer of %zu bytes", size);
    }
    made.pages = mapping + GUARD_SIZE;
    made.data = made.pages + offset;
    *buffer = made;
    if (mprotect(made.pages, made.pages_size, PROT_READ | PROT_WRITE) != 0) {
        return error_errno(err, "allocate a buffer of %zu bytes", size);
    }
    buffer_set_canary(buffer);
    return true;
}

void buffer_unmap(struct buffer *buffer)
{
    if (buffer->pages) {
        munmap(buffer->pages - GUARD_SIZE, mapping_size(buffer));
    }
    *buffer = (struct buffer){0};
}

void buffer_seal(const struct buffer *buffer)
{
    if (buffer->pages) {
        mprotect(buffer->pages, buffer->pages_size, PROT_READ);
    }
}

void buffer_bequeath(const struct buffer *buffer, bool inherited)
{
    if (buffer->pages) {
        madvise(buffer->pages - GUARD_SIZE, mapping_size(buffer),
                inherited ? MADV_DOFORK : MADV_DONTFORK);
    }
}

// Reading is enough, and quicker than writing: Linux then maps 16 shared pages at a fault.
void buffer_touch(const struct buffer *buffer)
{
    const volatile unsigned char *pages = buffer->pages;
    for (size_t at = 0, page = page_size(); at < buffer->pages_size; at += page) {
        (void)pages[at];
    }
}

static size_t slack_before(const struct buffer *buffer)
{
    return (size_t)(buffer->data - buffer->pages);
}

static size_t slack_after(const struct buffer *buffer)
{
    return buffer->pages_size - slack_before(buffer) - buffer->size;
}

void buffer_set_canary(const struct buffer *buffer)
{
    if (buffer->pages) {
        memset(buffer->pages, buffer->canary, slack_before(buffer));
        memset(buffer->data + buffer->size, buffer->canary, slack_after(buffer));
    }
}

static bool is_all(const unsigned char *bytes, size_t size, unsigned char value)
{
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

const unsigned char *buffer_damage(const struct buffer *buffer)
{
    if (!buffer->pages) {
        return NULL;
    }
    const unsigned char *end = buffer->data + buffer->size;
    bool after = !is_all(end, slack_after(buffer), buffer->canary);
    if (!after && is_all(buffer->pages, slack_before(buffer), buffer->canary)) {
        return NULL;
    }
    const unsigned char *byte = after ? end : buffer->data - 1;
    while (*byte == buffer->canary) {
        byte += after ? 1 : -1;
    }
    return byte;
}

bool buffer_covers(const struct buffer *buffer, uintptr_t address)
{
    return buffer->pages &&
           address - ((uintptr_t)buffer->pages - GUARD_SIZE) < mapping_size(buffer);
}
