#include "daemon/services/served_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

struct item {
    size_t holders;
    struct text bytes;
    int fd; // -1 if it is held as bytes.
    uint64_t size;
};

static void item_free(void *pointer)
{
    struct item *item = pointer;
    if (item->fd >= 0) {
        close(item->fd);
    }
    text_clear(&item->bytes);
    free(item);
}

static struct item *find(const struct served_files *served_files, const struct digest *digest)
{
    const union map_value *value = map_find(&served_files->items, digest, sizeof *digest);
    return value ? value->pointer : NULL;
}

static void put(struct served_files *served_files, const struct digest *digest,
                struct item contents)
{
    struct item *item = xmemdup(&contents, sizeof contents);
    union map_value *value = map_put(&served_files->items, digest, sizeof *digest, NULL);
    if (value->pointer) {
        item_free(item);
    } else {
        value->pointer = item;
    }
    ((struct item *)value->pointer)->holders++;
}

void served_files_add_bytes(struct served_files *served_files, const struct digest *digest,
                            struct text *bytes)
{
    put(served_files, digest, (struct item){.bytes = *bytes, .fd = -1, .size = bytes->length});
    *bytes = (struct text){0};
}

bool served_files_add_file(struct served_files *served_files, const struct digest *digest,
                           const char *path, struct error *err)
{
    struct stat status;
    int fd = stat(path, &status) == 0 ? file_open(path) : -1;
    if (fd < 0) {
        return error_errno(err, "open '%s'", path);
    }
    put(served_files, digest, (struct item){.fd = fd, .size = status.st_size});
    return true;
}

void served_files_release(struct served_files *served_files, const struct digest *digest)
{
    struct item *item = find(served_files, digest);
    if (item && --item->holders == 0) {
        map_remove(&served_files->items, digest, sizeof *digest);
        item_free(item);
    }
}

void served_files_clear(struct served_files *served_files)
{
    map_clear(&served_files->items, item_free);
}

const struct text *served_files_bytes(const struct served_files *served_files,
                                      const struct digest *digest)
{
    const struct item *item = find(served_files, digest);
    return item && item->fd < 0 ? &item->bytes : NULL;
}

bool served_files_read(const struct served_files *served_files, const struct digest *digest,
                       uint64_t offset, size_t limit, struct text *out, uint64_t *size,
                       struct error *err)
{
    const struct item *item = find(served_files, digest);
    if (!item || offset > item->size) {
        return error_failed(err, "the server no longer offers file %.12s", digest_hex(digest).text);
    }
    *size = item->size;
    size_t length = item->size - offset < limit ? item->size - offset : limit;
    if (item->fd < 0) {
        text_add_bytes(out, item->bytes.data + offset, length);
        return true;
    }
    char *chunk = xrealloc(NULL, length, 1);
    bool ok = pread(item->fd, chunk, length, (off_t)offset) == (ssize_t)length ||
              error_failed(err, "the server could not read file %.12s", digest_hex(digest).text);
    text_add_bytes(out, chunk, ok ? length : 0);
    free(chunk);
    return ok;
}
