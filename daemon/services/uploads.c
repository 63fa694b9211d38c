#include "daemon/services/uploads.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/wire/state_folder.h"

enum {
    SMALL_BYTES = 256 << 10 // So little may come even while the disk counts as full.
};

static const uint64_t LARGEST_FILE = (uint64_t)WORKLOAD_FILE_GIB << 30;

static char *upload_path(const struct uploads *uploads, const struct digest *file,
                         const char *suffix)
{
    return xformat("%s/%s%s", uploads->services->files_folder, digest_hex(file).text, suffix);
}

char *uploads_path(const struct uploads *uploads, const struct digest *file)
{
    return upload_path(uploads, file, "");
}

bool uploads_have(const struct uploads *uploads, const struct digest *file)
{
    char *path = upload_path(uploads, file, "");
    bool found = utimensat(AT_FDCWD, path, NULL, 0) == 0;
    free(path);
    return found;
}

struct upload {
    const struct uploads *uploads;
    struct call *call;
};

// A job outlives a power cut, so its files must too.
static bool complete(const struct uploads *uploads, const struct digest *file, const char *draft,
                     struct error *err)
{
    struct digest found;
    if (!digest_of_file(draft, &found, err) || !digest_equal(&found, file)) {
        return error_failed(err, "a file changed while it was being sent");
    }
    char *path = upload_path(uploads, file, "");
    bool is_durable = !uploads->services->options->private_db;
    bool ok = (!is_durable || file_sync(draft, err)) &&
              (rename(draft, path) == 0 || error_errno(err, "keep a file on the server")) &&
              (!is_durable || file_sync(path, err));
    free(path);
    return ok;
}

static bool write_chunk(const struct uploads *uploads, const struct request *request,
                        struct error *err)
{
    uint64_t size = request->file_size;
    if (size > LARGEST_FILE || request->offset > size ||
        request->payload.length > size - request->offset) {
        return error_input(err, "a job's file may be at most %d GiB", WORKLOAD_FILE_GIB);
    }
    char *draft = upload_path(uploads, &request->file, ".part");
    int fd = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = (fd >= 0 && lseek(fd, (off_t)request->offset, SEEK_SET) >= 0 &&
               file_write_all(fd, request->payload.data, request->payload.length)) ||
              error_errno(err, "write a file on the server");
    if (ok && request->offset + request->payload.length == size) {
        ok = complete(uploads, &request->file, draft, err);
    }
    if (!ok) {
        unlink(draft);
    }
    close(fd);
    free(draft);
    return ok;
}

// Another client may be sending the same file, and may finish at any moment.
static bool receive(void *context, struct error *err)
{
    const struct upload *upload = context;
    const struct request *request = call_request(upload->call);
    return uploads_have(upload->uploads, &request->file) ||
           write_chunk(upload->uploads, request, err) ||
           uploads_have(upload->uploads, &request->file);
}

static void acknowledge(void *upload, const struct error *err)
{
    call_answer(((struct upload *)upload)->call, err);
    free(upload);
}

static bool make_room(const struct uploads *uploads, uint64_t bytes, struct error *err)
{
    return bytes <= SMALL_BYTES || uploads_make_room(uploads, bytes) ||
           error_failed(err, "the server's disk has no room for %.1f MiB more: free some in '%s'",
                        (double)bytes / (1 << 20), uploads->services->options->state);
}

// What is too large for any disk is refused with the limit, by write_chunk().
static bool admit_chunk(const struct uploads *uploads, const struct request *request,
                        struct error *err)
{
    if (request->file_size > LARGEST_FILE || request->offset > request->file_size ||
        uploads_have(uploads, &request->file) ||
        make_room(uploads, request->file_size - request->offset, err)) {
        return true;
    }
    char *draft = upload_path(uploads, &request->file, ".part");
    unlink(draft);
    free(draft);
    return false;
}

void uploads_serve(struct uploads *uploads, struct call *call)
{
    struct error err;
    if (!admit_chunk(uploads, call_request(call), &err)) {
        call_answer(call, &err);
        return;
    }
    const struct upload upload = {uploads, call};
    services_run(uploads->services, receive, acknowledge, xmemdup(&upload, sizeof upload));
}

// A copy, since a generator may change what it finds.
static bool copy_file(const char *from, const char *to, bool executable, struct error *err)
{
    uv_fs_t copy;
    int status = uv_fs_copyfile(NULL, &copy, from, to, UV_FS_COPYFILE_FICLONE, NULL);
    uv_fs_req_cleanup(&copy);
    if (status != 0) {
        return error_failed(err, "copy '%s' on the server: %s", path_name(to), uv_strerror(status));
    }
    return !executable || chmod(to, 0700) == 0 || error_errno(err, "make '%s' executable", to);
}

bool uploads_make_room_to_lay_out(const struct uploads *uploads, const struct job_request *request,
                                  struct error *err)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < request->file_count; i++) {
        struct stat status;
        char *path = upload_path(uploads, &request->files[i].digest, "");
        bytes += stat(path, &status) == 0 ? status.st_size : 0;
        free(path);
    }
    return make_room(uploads, bytes, err);
}

bool uploads_lay_out(const struct uploads *uploads, const struct job_request *request,
                     const char *folder, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < request->file_count; i++) {
        char *from =
            state_folder_file(uploads->services->options->state, &request->files[i].digest);
        char *to = path_join(folder, request->files[i].path);
        char *parent = path_folder(to);
        ok = folder_make(parent, 0700, err) &&
             copy_file(from, to, request->files[i].executable, err);
        free(parent);
        free(to);
        free(from);
    }
    return ok;
}
