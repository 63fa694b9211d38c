// Whole files over a link, a chunk at a time.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/wire/link.h"

enum {
    CHUNK_TIMEOUT_MS = 60000
};

static enum link_result upload_chunk(struct link *link, int fd, struct request *request,
                                     struct error *err)
{
    uint64_t left = request->file_size - request->offset;
    size_t size = left < PROTOCOL_CHUNK ? left : PROTOCOL_CHUNK;
    if (pread(fd, request->payload.data, size, (off_t)request->offset) != (ssize_t)size) {
        error_set(err, ERROR_INPUT, "it could not be read, or shrank meanwhile");
        return LINK_REFUSED;
    }
    struct reply reply;
    request->payload.length = size;
    enum link_result result = link_insist(link, request, &reply, CHUNK_TIMEOUT_MS, err);
    request->offset += size;
    reply_clear(&reply);
    return result;
}

enum link_result link_upload(struct link *link, const char *path, const struct digest *file,
                             struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
        return LINK_REFUSED;
    }
    struct stat status = {0};
    fstat(fd, &status);
    struct request request = {.kind = REQUEST_UPLOAD,
                              .file = *file,
                              .file_size = status.st_size,
                              .payload.data = xcalloc(PROTOCOL_CHUNK, 1)};
    enum link_result result;
    do {
        result = upload_chunk(link, fd, &request, err);
    } while (result == LINK_OK && request.offset < request.file_size);
    request_clear(&request);
    close(fd);
    return result;
}

struct download {
    struct request request;
    struct hasher *hasher;
    int fd;
    bool complete;
};

static enum link_result fetch_chunk(struct link *link, struct download *download, struct error *err)
{
    struct reply reply;
    enum link_result result = link_insist(link, &download->request, &reply, CHUNK_TIMEOUT_MS, err);
    if (result == LINK_OK &&
        !file_write_all(download->fd, reply.payload.data, reply.payload.length)) {
        error_set_errno(err, ERROR_FAILED, "keep a file from the server");
        result = LINK_REFUSED;
    }
    hasher_add(download->hasher, reply.payload.data, reply.payload.length);
    download->request.offset += reply.payload.length;
    download->complete = download->request.offset >= reply.file_size || !reply.payload.length;
    reply_clear(&reply);
    return result;
}

enum link_result link_fetch_while(struct link *link, const struct digest *file, int fd,
                                  bool (*go_on)(void *context), void *context, struct error *err)
{
    struct download download = {{.kind = REQUEST_FETCH, .file = *file}, hasher_new(), fd, false};
    enum link_result result = fetch_chunk(link, &download, err);
    while (result == LINK_OK && !download.complete) {
        if (go_on && !go_on(context)) {
            error_set(err, ERROR_FAILED, "the transfer was abandoned");
            result = LINK_BROKEN;
        } else {
            result = fetch_chunk(link, &download, err);
        }
    }
    struct digest received = hasher_finish(download.hasher);
    if (result == LINK_OK && !digest_equal(&received, file)) {
        error_set(err, ERROR_FAILED, "the server's copy of file %.12s is damaged",
                  digest_hex(file).text);
        result = LINK_REFUSED;
    }
    return result;
}

enum link_result link_fetch(struct link *link, const struct digest *file, int fd, struct error *err)
{
    return link_fetch_while(link, file, fd, NULL, NULL, err);
}
