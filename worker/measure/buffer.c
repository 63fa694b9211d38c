#include "worker/measure/buffer.h"

#include <sys/mman.h>
#include <sys/stat.h>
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

static size_t whole_pages(size_t size)
{
    size_t page = page_size();
    return size ? (size + page - 1) / page * page : page;
}

// It has room for any placement.
static size_t mapping_size(const struct buffer *buffer)
{
    return whole_pages(buffer->size + STAGGER_PERIOD) + 2 * (size_t)GUARD_SIZE;
}

static size_t offset_for(size_t size, struct placement placement)
{
    size_t unit = placement.alignment ? placement.alignment : 1;
    switch (placement.kind) {
    case PLACE_MISALIGNED: // Nor are two buffers misaligned alike.
        return (2 * placement.position + 1) * unit % STAGGER_PERIOD;
    case PLACE_AT_START:
        return 0;
    case PLACE_AT_END:
        return (whole_pages(size) - size) / unit * unit;
    default:
        return placement.position * STAGGER % STAGGER_PERIOD / unit * unit;
    }
}

bool buffer_move(struct buffer *buffer, struct placement placement, struct error *err)
{
    if (!buffer->pages) {
        return true;
    }
    size_t offset = offset_for(buffer->size, placement);
    size_t pages_size = whole_pages(offset + buffer->size);
    if (pages_size > buffer->pages_size &&
        mprotect(buffer->pages, pages_size, PROT_READ | PROT_WRITE) != 0) {
        return error_errno(err, "allocate a buffer of %zu bytes", buffer->size);
    }
    if (buffer->data) {
        memmove(buffer->pages + offset, buffer->data, buffer->size);
    }
    if (pages_size < buffer->pages_size) {
        mprotect(buffer->pages + pages_size, buffer->pages_size - pages_size, PROT_NONE);
    }
    buffer->data = buffer->pages + offset;
    buffer->pages_size = pages_size;
    buffer_set_canary(buffer);
    return true;
}

static void *map_next(struct buffer_file *file, size_t size)
{
    struct stat status;
    off_t start = (off_t)file->used;
    file->used += size;
    bool has_room = fstat(file->fd, &status) == 0 && ((uint64_t)status.st_size >= file->used ||
                                                      ftruncate(file->fd, (off_t)file->used) == 0);
    return has_room ? mmap(NULL, size, PROT_NONE, MAP_SHARED, file->fd, start) : MAP_FAILED;
}

bool buffer_map(struct buffer *buffer, size_t size, struct placement placement, struct error *err)
{
    return buffer_map_in(NULL, buffer, size, placement, err);
}

bool buffer_map_in(struct buffer_file *file, struct buffer *buffer, size_t size,
                   struct placement placement, struct error *err)
{
    struct buffer made = {.size = size,
                          .canary = canaries[placement.position % COUNT_OF(canaries)]};
    unsigned char *mapping =
        file ? map_next(file, mapping_size(&made))
             : mmap(NULL, mapping_size(&made), PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return error_errno(err, "allocate a buffer of %zu bytes", size);
    }
    made.pages = mapping + GUARD_SIZE;
    *buffer = made;
    return buffer_move(buffer, placement, err);
}

bool buffer_unshare(const struct buffer *buffer, struct error *err)
{
    if (buffer->pages &&
        mmap(buffer->pages, buffer->pages_size, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0) == MAP_FAILED) {
        return error_errno(err, "allocate a buffer of %zu bytes", buffer->size);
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

void buffer_unseal(const struct buffer *buffer)
{
    if (buffer->pages) {
        mprotect(buffer->pages, buffer->pages_size, PROT_READ | PROT_WRITE);
    }
}

void buffer_set_inherited(const struct buffer *buffer, bool inherited)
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
