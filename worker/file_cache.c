#include "worker/file_cache.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

struct cached_file {
    struct digest digest;
    uint64_t size;
    int fd;
};

int file_cache_draft(struct error *err)
{
    int fd = memfd_create("tune-file", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "make room for a file from the server");
    }
    return fd;
}

static void evict_oldest(struct file_cache *cache)
{
    close(cache->files[0].fd);
    cache->bytes -= cache->files[0].size;
    ARRAY_REMOVE(cache->files, cache->count, 0);
}

void file_cache_add(struct file_cache *cache, const struct digest *digest, int fd)
{
    uint64_t size = lseek(fd, 0, SEEK_END);
    fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
    while (cache->count &&
           (cache->count >= cache->max_files || cache->bytes + size > cache->max_bytes)) {
        evict_oldest(cache);
    }
    *ARRAY_PUSH(cache->files, cache->count) = (struct cached_file){*digest, size, fd};
    cache->bytes += size;
}

int file_cache_find(struct file_cache *cache, const struct digest *digest)
{
    for (size_t i = 0; i < cache->count; i++) {
        struct cached_file file = cache->files[i];
        if (digest_equal(&file.digest, digest)) {
            ARRAY_REMOVE(cache->files, cache->count, i);
            cache->files[cache->count++] = file;
            lseek(file.fd, 0, SEEK_SET);
            return file.fd;
        }
    }
    return -1;
}

void file_cache_clear(struct file_cache *cache)
{
    while (cache->count) {
        evict_oldest(cache);
    }
    free(cache->files);
    cache->files = NULL;
}
